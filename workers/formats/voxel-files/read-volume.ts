import type { Volume } from '../../../core/image/volume';
import type { JobContext } from '../../../core/job';
import { runTask } from '../../pool/pool';
import { layOut, stackOf } from './voxel-file';
import type { VoxelFile } from './voxel-file';

export async function readFileVolume(
  file: VoxelFile,
  index: number,
  { signal, progress }: JobContext,
): Promise<Volume> {
  const onEvent = (fraction: number): void => progress(fraction, 'Reading voxels');
  const voxels = await runTask('formats', 'readVoxels', { file, index }, { signal, onEvent });
  const { grid, resampled } = layOut(file);
  return resampled
    ? runTask('formats', 'resampleStack', { stack: stackOf(file), voxels, grid, labels: false }, { signal })
    : { grid, voxels };
}
