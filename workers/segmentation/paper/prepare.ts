import type { Volume } from '../../../core/image/volume';
import type { JobContext } from '../../../core/job';
import type { SegmentationSettings } from '../../../core/vessels/segmentation';
import { runTask } from '../../pool/pool';
import type { PreparedMethod } from '../method';
import { thresholdOf } from '../mixture';
import { overSlabs } from '../slabs';

export async function preparePaper(
  volume: Volume,
  settings: SegmentationSettings,
  context: JobContext,
): Promise<PreparedMethod> {
  const [mixture, field] = await Promise.all([
    runTask('segmentation', 'fitPaperMixture', { volume, mixture: settings.mixture }, context),
    settings.method === 'losp'
      ? runTask('segmentation', 'createOrientationField', { volume, orientation: settings.orientation }, context)
      : undefined,
  ]);
  if (field) {
    await overSlabs(
      { layers: field.tiles[2], voxels: volume.voxels.length, stage: 'Estimating orientation' },
      (slab) => runTask('segmentation', 'prepareTiles', { field, threshold: thresholdOf(mixture), ...slab }, context),
      context,
    );
  }
  return {
    mixture,
    label: (sensitivity, labelling) =>
      runTask(
        'segmentation',
        'labelAsPaper',
        { volume, mixture, field, settings: { ...settings, sensitivity } },
        labelling,
      ),
  };
}
