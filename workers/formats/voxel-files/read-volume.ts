import type { Volume } from '../../../core/image/volume';
import type { JobContext } from '../../../core/job';
import { runTask } from '../../pool/pool';
import { layOut, stackOf } from './voxel-file';
import type { VoxelFile } from './voxel-file';

export interface VolumeChoice {
  /** From 0 to `volumeCount`. */
  index: number;
  /** Whether the values are labels, which are not blended if a sheared grid must be resampled. */
  labels: boolean;
}

export async function readFileVolume(
  file: VoxelFile,
  { index, labels }: VolumeChoice,
  { signal, progress }: JobContext,
): Promise<Volume> {
  const onEvent = (fraction: number): void => progress(fraction, 'Reading voxels');
  const voxels = await runTask('formats', 'readVoxels', { file, index }, { signal, onEvent });
  const { grid, resampled } = layOut(file);
  return resampled
    ? runTask('formats', 'resampleStack', { stack: stackOf(file), voxels, grid, labels }, { signal })
    : { grid, voxels };
}
