import { voxelCount } from '../../../core/geometry/grid';
import { createMask } from '../../../core/image/mask';
import type { Volume } from '../../../core/image/volume';
import { partOf } from '../../../core/job';
import type { JobContext } from '../../../core/job';
import type { SegmentationSettings } from '../../../core/vessels/segmentation';
import { runTask } from '../../pool/pool';
import type { Labelling, PreparedMethod } from '../method';
import { overSlabs } from '../slabs';
import { measureNoise } from './background';
import { WALL_COLUMNS } from './profiles';
import { buildScaleSpace } from './scale-space';
import { createTable } from './table';
import { inOwnFrame } from './units';

const NOISE_REACH_SIGMAS = 3;

export async function prepareAdaptive(
  source: Volume,
  _: SegmentationSettings,
  context: JobContext,
): Promise<PreparedMethod> {
  const volume = inOwnFrame(source);
  const [background, levels] = await Promise.all([
    runTask('segmentation', 'learnBackground', volume, context),
    buildScaleSpace(volume, partOf(context, 0, 0.5)),
  ]);
  const { tissueLevel, tissueOffsets, leastNoise } = background;
  const [{ image: finest, sigmaMm: finestSigmaMm }] = levels;
  const rows = await Promise.all(
    levels.map((level) => {
      const noise = Math.max(
        leastNoise / 4,
        measureNoise(level.image, NOISE_REACH_SIGMAS * level.sigmaMm, volume.grid, tissueOffsets),
      );
      return overSlabs(
        { layers: level.image.grid.size[2], voxels: voxelCount(level.image.grid), stage: 'Finding vessels' },
        (slab) => runTask('segmentation', 'findRidges', { ...level, finest, tissueLevel, noise, ...slab }, context),
        level === levels[0] ? partOf(context, 0.5, 1) : { ...context, progress: () => undefined },
      );
    }),
  );
  const graph = await runTask('segmentation', 'buildRidgeGraph', rows.flat(), context);
  async function label(sensitivity: number, labelling: JobContext): Promise<Labelling> {
    const { accepted, sweeps, boneLevel } = await runTask(
      'segmentation',
      'selectRidges',
      { ...graph, background, finestSigmaMm, sensitivity },
      labelling,
    );
    const order = { volume, ...graph, accepted, background, walls: createTable(WALL_COLUMNS, graph.ridges.length) };
    const model = await runTask('segmentation', 'chooseProfileModel', order, labelling);
    await overSlabs(
      { layers: accepted.length, voxels: 1000 * accepted.length, stage: 'Fitting walls' },
      (slab) => runTask('segmentation', 'fitWalls', { ...order, model, ...slab }, labelling),
      partOf(labelling, 0, 0.5),
    );
    const walls = await runTask('segmentation', 'smoothWalls', order, labelling);
    const mask = createMask(source.grid);
    await overSlabs(
      { layers: volume.grid.size[2], voxels: voxelCount(volume.grid), stage: 'Labelling vessels' },
      (slab) =>
        runTask(
          'segmentation',
          'paintLumen',
          { ...order, walls, finest, sensitivity, boneLevel, mask, ...slab },
          labelling,
        ),
      partOf(labelling, 0.5, 1),
    );
    return { mask, iterations: sweeps };
  }
  return { mixture: background.mixture, label };
}
