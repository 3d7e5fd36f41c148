import type { Grid } from '../geometry/grid';
import { appendRun, forEachStretch } from './rows';
import type { Runs } from './runs';

export type Axis = 0 | 1 | 2;

/** The number of voxels on each slice across `axis`. */
export function countBySlice(grid: Grid, runs: Runs, axis: Axis): Float64Array {
  const counts = new Float64Array(grid.size[axis]);
  forEachStretch(grid, runs, (from, to, j, k) => {
    if (axis === 0) for (let i = from; i < to; i++) counts[i]++;
    else counts[axis === 1 ? j : k] += to - from;
  });
  return counts;
}

/** The axis across which most voxels lie on lone slices, as they do when every few slices were drawn. Else k. */
export function drawnAxis(grid: Grid, runs: Runs): Axis {
  const isDrawnAcross = (axis: Axis): boolean => {
    const counts = countBySlice(grid, runs, axis);
    return counts.reduce((lead, count, n) => lead + (counts[n - 1] || counts[n + 1] ? -count : count), 0) > 0;
  };
  return ([2, 1, 0] as const).find(isDrawnAcross) ?? 2;
}

export function runsOnSlices(grid: Grid, runs: Runs, axis: Axis, keep: (slice: number) => boolean): Runs {
  const kept: number[] = [];
  forEachStretch(grid, runs, (from, to, j, k) => {
    const rowStart = grid.size[0] * (j + grid.size[1] * k);
    if (axis === 0) {
      for (let i = from; i < to; i++) if (keep(i)) appendRun(kept, rowStart + i, 1);
    } else if (keep(axis === 1 ? j : k)) appendRun(kept, rowStart + from, to - from);
  });
  return Uint32Array.from(kept);
}
