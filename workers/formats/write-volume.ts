import { InputError } from '../../core/errors';
import type { Volume } from '../../core/image/volume';
import type { JobContext } from '../../core/job';
import { writeMetaImage } from './voxel-files/write-meta-image';
import { writeNifti } from './voxel-files/write-nifti';
import { writeNrrd } from './voxel-files/write-nrrd';

type Writer = (path: string, volume: Volume, context: JobContext) => Promise<void>;

const WRITERS: Record<string, Writer> = {
  '.nii': writeNifti,
  '.nii.gz': writeNifti,
  '.nrrd': writeNrrd,
  '.mha': writeMetaImage,
  '.mhd': writeMetaImage,
};

export const VOLUME_EXTENSIONS: string[] = Object.keys(WRITERS);

/** Refuses a name that no volume can be written under. Call it before slow work. */
export function volumeWriterFor(path: string): Writer {
  const extension = VOLUME_EXTENSIONS.find((ending) => path.toLowerCase().endsWith(ending));
  if (!extension) throw new InputError(`Cannot write an image as ${path}: use ${VOLUME_EXTENSIONS.join(', ')}.`);
  return WRITERS[extension];
}

export async function writeVolume(path: string, volume: Volume, context: JobContext): Promise<void> {
  await volumeWriterFor(path)(path, volume, context);
}
