import { formatOf, VOLUME_FORMATS, type VolumeFormat } from '../../core/export/formats';
import type { Volume } from '../../core/image/volume';
import type { JobContext } from '../../core/job';
import { writeMetaImage } from './voxel-files/write-meta-image';
import { writeNifti } from './voxel-files/write-nifti';
import { writeNrrd } from './voxel-files/write-nrrd';

type Writer = (path: string, volume: Volume, context: JobContext) => Promise<void>;

const WRITERS: Record<VolumeFormat, Writer> = { nifti: writeNifti, nrrd: writeNrrd, metaimage: writeMetaImage };

/** Refuses a name that no volume can be written under. Call it before slow work. */
export function volumeWriterFor(path: string): Writer {
  return WRITERS[formatOf(path, VOLUME_FORMATS)];
}

export async function writeVolume(path: string, volume: Volume, context: JobContext): Promise<void> {
  await volumeWriterFor(path)(path, volume, context);
}
