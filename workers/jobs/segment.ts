import { formatOf, SEGMENT_FORMATS } from '../../core/export/formats';
import type { SegmentFormat } from '../../core/export/formats';
import { partOf } from '../../core/job';
import type { JobContext } from '../../core/job';
import type { SegmentationOptions, SegmentationSummary } from '../../core/vessels/segmentation';
import { writeSegments } from '../contours/write-segments';
import { refuseToOverwrite } from '../files/output';
import { openScan } from '../formats/open';
import { startPool } from '../pool/pool';
import { segmentVessels } from '../segmentation/segment';

export interface SegmentFilesOptions extends SegmentationOptions {
  output: string;
  format?: SegmentFormat;
  series?: number;
}

export interface Segmented extends Omit<SegmentationSummary, 'histogram' | 'components' | 'threshold'> {
  /** For the segmentation, without reading and writing. */
  seconds: number;
}

export async function segmentFiles(
  input: string,
  { output, format, series, ...options }: SegmentFilesOptions,
  context: JobContext,
): Promise<Segmented> {
  formatOf(output, SEGMENT_FORMATS, format);
  startPool();
  const scan = await openScan(input, series, partOf(context, 0, 0.3));
  await refuseToOverwrite(output, scan.files);

  const started = performance.now();
  const { mask, summary } = await segmentVessels(scan.volume, options, partOf(context, 0.3, 0.9));
  const seconds = (performance.now() - started) / 1000;

  await writeSegments(output, [{ number: 1, name: 'Vessels', mask }], { scan, format }, partOf(context, 0.9, 1));
  const { voxels, volumeMl, iterations, beta1, beta2 } = summary;
  return { voxels, volumeMl, iterations, seconds, beta1, beta2 };
}
