import type { JobContext } from '../../../core/job';
import { bufferOf } from '../bytes';
import { SAMPLE_ARRAYS, storeSamples } from '../samples';
import type { VoxelStream } from '../scan';
import { checkStackSize } from '../stack';
import { framesByFile, likelyTypeOf } from './load-volume';
import type { VolumePlan } from './plan-volumes';
import { decodeFrames } from './read-slices';

/** The series has a surprise, such as a damaged slice or a value beyond its likely type, that `loadVolume` copes with. */
export class IrregularSeries extends Error {}

/** A series slice by slice, on this thread. Undefined if it needs resampling, or decoding that threads should share. */
export function streamVolume(plan: VolumePlan, { signal, progress }: JobContext): VoxelStream | undefined {
  const { info, slices, stack } = plan;
  if (plan.resampled || slices.some(({ image }) => image.isCompressed || !image.hasPixels)) return undefined;
  checkStackSize(stack, info, 'The series');
  const type = likelyTypeOf(slices);
  async function* pieces(): AsyncGenerator<Uint8Array> {
    const voxels = new SAMPLE_ARRAYS[type](stack.rows * stack.columns);
    let next = 0;
    for await (const { plane, rescale, samples } of decodeFrames(framesByFile(slices, 0), voxels.length)) {
      if (plane !== next++ || samples instanceof Error || !storeSamples(samples, rescale, voxels))
        throw new IrregularSeries();
      signal.throwIfAborted();
      progress(next / slices.length, 'Converting slices');
      yield bufferOf(voxels);
    }
  }
  return { grid: info, type, pieces: pieces() };
}
