import { reviewCarriedOver } from '../../core/cardiac/review';
import type { Corrections } from '../../core/vessels/analysis';
import { correctionsCarriedOver } from '../../core/vessels/anchoring';
import { EMPTY_TREE } from '../../core/vessels/tree';
import type { VesselTree } from '../../core/vessels/tree';
import { TRACKED, trackedLumen } from '../../core/work/work';
import type { Work } from '../../core/work/work';
import { surveyOf } from '../cardiac/anatomy/survey';
import { keepingLumenEdits } from '../imaging/editing/remade-runs';
import type { ResultSegment } from '../operations/export-segments';
import { lumenOf } from '../operations/track';
import type { JobContext } from '../runtime/job';
import type { OpenVolume } from './case';

/** A tree is never changed in place and belongs to one workspace, so what is derived from it can be kept with it. */
const lumens = new WeakMap<VesselTree, { corrected: string; lumen: ResultSegment }>();

async function keptLumenOf(
  { scan }: OpenVolume,
  tree: VesselTree,
  corrections: Corrections,
  context: JobContext,
): Promise<ResultSegment> {
  const [kept, corrected] = [lumens.get(tree), JSON.stringify(corrections)];
  const lumen = kept?.corrected === corrected ? kept.lumen : await lumenOf(scan, tree, context, corrections);
  lumens.set(tree, { corrected, lumen });
  return lumen;
}

/**
 * Makes `changed` the workspace's tree, and has the lumen's segmentation follow in the same step. A tree that was taken
 * from a mask is given no second one. Call it in turn.
 */
export async function commitTree(
  volume: OpenVolume,
  label: string,
  changed: VesselTree,
  context: JobContext,
  treeMask = volume.workspace.work.treeMask,
): Promise<void> {
  const { workspace, volumeId } = volume;
  const tree = changed.paths.length > 0 ? changed : null;
  const old = workspace.work.tree ?? EMPTY_TREE;
  const ofTree = (): Partial<Work> & Pick<Work, 'corrections'> => ({
    tree,
    treeVolumeId: tree && volumeId,
    treeMask: tree && treeMask,
    corrections: correctionsCarriedOver(workspace.work.corrections, old, changed),
    review: reviewCarriedOver(workspace.work.review, old, changed),
  });
  context.signal.throwIfAborted();
  if (treeMask && !trackedLumen(workspace.work)) return workspace.commit({ label, work: ofTree() });

  const [before, after] = await Promise.all([
    keptLumenOf(volume, old, workspace.work.corrections, context),
    keptLumenOf(volume, changed, ofTree().corrections, context),
  ]);
  const { isCardiac } = await surveyOf(volume.scan.volume, context);
  context.signal.throwIfAborted();
  const { segmentations } = workspace.work;
  const lumen = trackedLumen(workspace.work);
  const target =
    lumen ?? workspace.draft(volumeId, isCardiac ? after.name : 'Traced vessels', { method: TRACKED, parameters: {} });
  workspace.commit({
    label,
    work: { ...ofTree(), segmentations: lumen ? segmentations : [...segmentations, target] },
    contents: {
      [target.id]: lumen
        ? keepingLumenEdits(volume.scan.volume.grid, workspace.runsOf(lumen.id), before.runs, after.runs)
        : after.runs,
    },
  });
}

/** Replaces the user's corrections, and has the lumen's segmentation follow in the same step. Call it in turn. */
export async function commitCorrections(
  volume: OpenVolume,
  label: string,
  corrections: Corrections,
  context: JobContext,
): Promise<void> {
  const { workspace } = volume;
  const [{ tree }, lumen] = [workspace.work, trackedLumen(workspace.work)];
  if (!tree || !lumen) return workspace.commit({ label, work: { corrections } });
  const before = await keptLumenOf(volume, tree, workspace.work.corrections, context);
  const after = await keptLumenOf(volume, tree, corrections, context);
  const runs = keepingLumenEdits(volume.scan.volume.grid, workspace.runsOf(lumen.id), before.runs, after.runs);
  workspace.commit({ label, work: { corrections }, contents: { [lumen.id]: runs } });
}
