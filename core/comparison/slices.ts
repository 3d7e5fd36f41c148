import type { Grid } from '../geometry/grid';
import { forEachStretch } from '../image/rows';
import type { Runs } from '../image/runs';
import { intersection } from '../image/set-operations';
import { overlapOfCounts } from './scores';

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

export interface SliceScore {
  /** From 0, along the axis. */
  slice: number;
  jaccard: number;
}

/** The JSC of each slice on which either mask has a voxel. */
export function jaccardBySlice(grid: Grid, result: Runs, reference: Runs, axis: Axis): SliceScore[] {
  const [inResult, inReference, inBoth] = [result, reference, intersection(result, reference)].map((runs) =>
    countBySlice(grid, runs, axis),
  );
  return Array.from(inBoth).flatMap((agreed, slice) => {
    const counts = { agreed, missed: inReference[slice] - agreed, extra: inResult[slice] - agreed };
    return inResult[slice] + inReference[slice] > 0 ? [{ slice, jaccard: overlapOfCounts(counts).jaccard }] : [];
  });
}
