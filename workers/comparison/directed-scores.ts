import type { Grid } from '../../core/geometry/grid';
import { forEachStretch } from '../../core/image/rows';
import { countInRuns } from '../../core/image/runs';
import type { Runs } from '../../core/image/runs';
import { intersection, without } from '../../core/image/set-operations';
import { boundaryOf } from '../morphology/boundary';
import { skeletonOf } from '../morphology/skeleton';
import { distanceToVoxels, farthestVoxel } from './nearest-voxel';

/** One direction of a comparison. Neither mask is empty. */
export interface Direction {
  grid: Grid;
  from: Runs;
  to: Runs;
}

export interface DirectedDistances {
  /** Over all voxels, inner ones too, as SimpleITK measures the Hausdorff distance. */
  farthestMm: number;
  percentile95Mm: number;
  sumMm: number;
  surfaceVoxels: number;
}

/** Interpolates between ranks, as NumPy does. */
function quantile(sorted: Float64Array, share: number): number {
  const rank = share * (sorted.length - 1);
  const below = sorted[Math.floor(rank)];
  return below + (rank % 1) * (sorted[Math.ceil(rank)] - below);
}

/** Distances from the surface of one mask to that of the other. A surface has faces across `axes` only. */
export function directedDistances({ grid, from, to, axes }: Direction & { axes: number[] }): DirectedDistances {
  const [source, target] = [boundaryOf(grid, from, axes), boundaryOf(grid, to, axes)];
  const distanceFrom = distanceToVoxels(grid, target);
  const distances = new Float64Array(countInRuns(source));
  let measured = 0;
  forEachStretch(grid, without(source, target), (first, end, j, k) => {
    for (let i = first; i < end; i++) distances[measured++] = distanceFrom(i, j, k);
  });
  distances.sort();
  const distanceToMask = axes.length === 3 ? distanceFrom : distanceToVoxels(grid, boundaryOf(grid, to));
  return {
    farthestMm: farthestVoxel(grid, without(from, to), distanceToMask)?.distanceMm ?? 0,
    percentile95Mm: quantile(distances, 0.95),
    sumMm: distances.reduce((sum, distanceMm) => sum + distanceMm),
    surfaceVoxels: distances.length,
  };
}

/** The share of one mask's skeleton that lies in the other mask. */
export function skeletonShare({ grid, from, to }: Direction): number {
  const skeleton = skeletonOf(grid, from);
  return countInRuns(intersection(skeleton, to)) / countInRuns(skeleton);
}
