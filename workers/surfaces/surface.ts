import type { Grid } from '../../core/geometry/grid';
import type { Mesh } from '../../core/geometry/mesh';
import type { Runs } from '../../core/image/runs';
import type { JobContext } from '../../core/job';
import { runTask } from '../pool/pool';

/** The smooth, watertight surface of a set of voxels, enclosing the voxels' own volume. */
export function surfaceOf(grid: Grid, runs: Runs, { signal }: JobContext): Promise<Mesh> {
  return runTask('surfaces', 'buildSurface', { grid, runs }, { signal });
}
