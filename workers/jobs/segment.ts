import { formatOf, SEGMENT_FORMATS } from '../../core/export/formats';
import type { SegmentFormat } from '../../core/export/formats';
import { voxelCount } from '../../core/geometry/grid';
import { partOf } from '../../core/job';
import type { JobContext } from '../../core/job';
import type { SegmentationOptions, SegmentationSummary } from '../../core/vessels/segmentation';
import { writeSegments } from '../contours/write-segments';
import { refuseToOverwrite } from '../files/output';
import { openWith } from '../formats/open';
import { forgoThreads, startPool } from '../pool/pool';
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

const MOST_VOXELS_WITHOUT_THREADS = 3e6;

export async function segmentFiles(
  input: string,
  { output, format, series, ...options }: SegmentFilesOptions,
  context: JobContext,
): Promise<Segmented> {
  formatOf(output, SEGMENT_FORMATS, format);
  forgoThreads();
  const scan = await openWith(input, series, partOf(context, 0, 0.3), ({ info, load }, loading) => {
    if (voxelCount(info) > MOST_VOXELS_WITHOUT_THREADS) startPool();
    return load(loading);
  });
  await refuseToOverwrite(output, scan.files);

  const started = performance.now();
  const { mask, summary } = await segmentVessels(scan.volume, options, partOf(context, 0.3, 0.9));
  const seconds = (performance.now() - started) / 1000;

  await writeSegments(output, [{ number: 1, name: 'Vessels', mask }], { scan, format }, partOf(context, 0.9, 1));
  const { voxels, volumeMl, iterations, beta1, beta2 } = summary;
  return { voxels, volumeMl, iterations, seconds, beta1, beta2 };
}
