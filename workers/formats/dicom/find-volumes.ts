import { InputError } from '../../../core/errors';
import type { JobContext } from '../../../core/job';
import { runTask, threadCount } from '../../pool/pool';
import type { Headers } from './image-header';
import type { Location } from './location';

/** Small enough for steady progress, and for each reply to take the receiving thread only a moment. */
const MOST_FILES_PER_TASK = 250;

/** Reads the headers of many files on every core. */
export async function readAllHeaders(locations: Location[], { signal, progress }: JobContext): Promise<Headers> {
  const share = Math.min(MOST_FILES_PER_TASK, Math.ceil(locations.length / threadCount) || 1);
  const parts: Headers[] = [];
  let taken = 0;
  // One task a thread at a time, so that other jobs' tasks do not queue behind a long scan.
  const work = async (): Promise<void> => {
    while (taken * share < locations.length) {
      const n = taken++;
      parts[n] = await runTask('formats', 'readHeaders', locations.slice(n * share, (n + 1) * share), { signal });
      progress(Math.min(1, (taken * share) / locations.length), 'Reading headers');
    }
  };
  await Promise.all(Array.from({ length: threadCount }, work));
  return {
    images: parts.flatMap(({ images }) => images),
    problems: parts.flatMap(({ problems }) => problems),
    contourFiles: parts.reduce((sum, { contourFiles }) => sum + contourFiles, 0),
  };
}

export function explainNoImages(input: string, { problems, contourFiles }: Headers): InputError {
  if (problems.length > 0) return new InputError(`No image opens from ${input}: ${problems[0].message}`);
  if (contourFiles > 0) return new InputError(`${input} holds a segmentation or contours, but no images.`);
  return new InputError(`${input} holds no DICOM images, and is not a NIfTI, NRRD or MetaImage file.`);
}
