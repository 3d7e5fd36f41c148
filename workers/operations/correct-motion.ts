import { provenanceOf } from '../../core/image/settle-provenance';
import { whyNotHounsfield } from '../../core/image/value-warnings';
import type { MotionSummary } from '../../core/vessels/motion';
import { surveyOf } from '../cardiac/anatomy/survey';
import { correctMotion } from '../cardiac/motion/correct-motion';
import { openScan } from '../io/scans/open';
import { volumeWriterFor } from '../io/scans/write-volume';
import { refuseToOverwrite } from '../runtime/files/output';
import { partOf } from '../runtime/job';
import type { JobContext } from '../runtime/job';

export interface CorrectMotionRequest {
  input: string;
  output: string;
  dicom?: string;
  series?: number;
}

export interface CorrectMotionResult extends MotionSummary {
  /** For finding the heart and correcting it, without reading and writing. */
  seconds: number;
}

export async function correctMotionJob(
  { input, output, dicom, series }: CorrectMotionRequest,
  context: JobContext,
): Promise<CorrectMotionResult> {
  const write = volumeWriterFor(output);
  const scan = await openScan(input, series, partOf(context, 0, 0.3));
  await refuseToOverwrite(output, scan.files);
  if (dicom !== undefined) await (await import('./dicom-results')).refuseDicomResults(dicom, scan);

  const started = performance.now();
  const { volume, summary } = await correctMotion(scan.volume, partOf(context, 0.3, 0.8));
  const seconds = (performance.now() - started) / 1000;

  const { isCardiac } = await surveyOf(scan.volume, context);
  const obstacle =
    whyNotHounsfield(provenanceOf(scan.volume)) ?? (isCardiac ? undefined : 'No contrast-filled heart was found.');
  if (obstacle) context.warn(`${obstacle} Nothing was corrected.`);
  if (dicom) {
    const { writeDicomResults } = await import('./dicom-results');
    await writeDicomResults(dicom, { scan }, ['corrected'], partOf(context, 0.8, 0.9));
  }
  await write(output, volume, partOf(context, 0.9, 1));
  return { ...summary, seconds };
}
