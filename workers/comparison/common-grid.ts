import type { MaskPair } from '../../core/comparison/scope';
import { InputError } from '../../core/errors';
import { subGrid } from '../../core/geometry/box';
import { isSameGrid, voxelCount } from '../../core/geometry/grid';
import type { Grid } from '../../core/geometry/grid';
import { perAxis } from '../../core/geometry/vec3';
import { boundsOfRuns } from '../../core/image/mask';
import { croppedRuns } from '../../core/image/rows';
import type { Runs } from '../../core/image/runs';
import { coveringBox, resampleRuns } from '../morphology/resample';

/** Offsets in `Runs` are 32 bits wide. */
const MOST_VOXELS = 2 ** 31;

export interface SparseMask {
  grid: Grid;
  runs: Runs;
}

/** Both masks on the reference's grid, which is extended as far as the result reaches. */
export function onCommonGrid({ result, reference }: Record<'result' | 'reference', SparseMask>): MaskPair {
  const bounds = boundsOfRuns(result.grid, result.runs);
  if (!bounds || isSameGrid(result.grid, reference.grid)) {
    return { grid: reference.grid, result: result.runs, reference: reference.runs };
  }
  const { start, end } = coveringBox(result.grid, bounds, reference.grid);
  const box = {
    start: perAxis((axis) => Math.min(0, start[axis])),
    end: perAxis((axis) => Math.max(reference.grid.size[axis], end[axis])),
  };
  const grid = subGrid(reference.grid, box);
  if (voxelCount(grid) > MOST_VOXELS) {
    throw new InputError('The masks lie too far apart to share a grid. Check that both belong to the same scan.');
  }
  return {
    grid,
    result: resampleRuns(result.grid, result.runs, grid),
    reference: croppedRuns(reference.grid, reference.runs, box),
  };
}
