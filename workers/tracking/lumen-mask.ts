import type { Runs } from '../../core/image/runs';
import type { Volume } from '../../core/image/volume';
import type { JobContext } from '../../core/job';
import type { VesselTree } from '../../core/vessels/tree';
import { runTask } from '../pool/pool';

/** The voxels of the tree's lumen, on the volume's grid. */
export function lumenRuns(volume: Volume, tree: VesselTree, { signal }: JobContext): Promise<Runs> {
  return runTask('tracking', 'drawLumen', { volume, tree }, { signal });
}
