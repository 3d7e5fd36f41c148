import { subGrid } from '../../../core/geometry/box';
import type { IndexBox } from '../../../core/geometry/box';
import { indexRows, isSameGrid, toIndex, toPatient } from '../../../core/geometry/grid';
import type { Grid } from '../../../core/geometry/grid';
import { cornersBetween, dot, indexPoint, perAxis } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { boundsOfRuns, maskFromRuns } from '../../../core/image/mask';
import type { Mask } from '../../../core/image/mask';
import type { Runs } from '../../../core/image/runs';
import { appendRun, croppedRuns } from '../../../core/image/rows';

/** A centre on the face between two voxels goes to the upper one, whichever way the headers were rounded. */
export const TIE_VOXELS = 1e-3;

/** The voxels of `to`, continued without end, whose centres can lie in `box` of `from`. */
export function coveringBox(from: Grid, { start, end }: IndexBox, to: Grid): IndexBox {
  const corners = cornersBetween(start, end).map((corner) => {
    const index = perAxis((axis) => corner[axis] - 0.5 - TIE_VOXELS);
    return toIndex(to, toPatient(from, indexPoint(...index)));
  });
  return {
    start: perAxis((axis) => Math.ceil(Math.min(...corners.map((corner) => corner[axis])))),
    end: perAxis((axis) => Math.floor(Math.max(...corners.map((corner) => corner[axis]))) + 1),
  };
}

/** Voxels `first` up to `last` of a row that begins at `offset`. `origin` and `step` are in the indices of another grid. */
interface Row {
  origin: Vec3;
  step: Vec3;
  first: number;
  last: number;
  offset: number;
}

function appendRow(runs: number[], { grid, voxels }: Mask, { origin, step, first, last, offset }: Row): void {
  const [width, height, depth] = grid.size;
  const [i0, j0, k0] = origin.map((index) => index + 0.5 + TIE_VOXELS);
  const [stepI, stepJ, stepK] = step;
  let start = first;
  for (let i = first; i < last; i++) {
    const x = i0 + i * stepI;
    const y = j0 + i * stepJ;
    const z = k0 + i * stepK;
    const isOnGrid = x >= 0 && y >= 0 && z >= 0 && x < width && y < height && z < depth;
    if (isOnGrid && voxels[(x | 0) + width * ((y | 0) + height * (z | 0))] !== 0) continue;
    if (i > start) appendRun(runs, offset + start, i - start);
    start = i + 1;
  }
  if (last > start) appendRun(runs, offset + start, last - start);
}

/** The voxels of `to` whose centres lie in `runs` of `from`: nearest-neighbour resampling. */
export function resampleRuns(from: Grid, runs: Runs, to: Grid): Runs {
  const bounds = boundsOfRuns(from, runs);
  if (!bounds || isSameGrid(from, to)) return runs;
  const mask = maskFromRuns(subGrid(from, bounds), croppedRuns(from, runs, bounds));
  const source = mask.grid;
  const rows = indexRows(source);
  const step = perAxis((axis) => dot(rows[axis], to.axes[0]) * to.spacing[0]);
  const { start, end } = coveringBox(from, bounds, to);
  const [first, last] = [Math.max(0, start[0]), Math.min(to.size[0], end[0])];
  const resampled: number[] = [];
  for (let k = Math.max(0, start[2]); k < Math.min(to.size[2], end[2]); k++) {
    for (let j = Math.max(0, start[1]); j < Math.min(to.size[1], end[1]); j++) {
      const origin = toIndex(source, toPatient(to, indexPoint(0, j, k)));
      appendRow(resampled, mask, { origin, step, first, last, offset: to.size[0] * (j + to.size[1] * k) });
    }
  }
  return new Uint32Array(resampled);
}
