import type { Volume } from '../../../core/image/volume';
import type { Corrections, TreeAnalysis } from '../../../core/vessels/analysis';
import type { Branch, BranchId } from '../../../core/vessels/branches';
import type { MotionSummary } from '../../../core/vessels/motion';
import { asBranches } from '../../../core/vessels/tree';
import type { VesselTree } from '../../../core/vessels/tree';
import type { Grader } from '../../vessels/lumen/grading/grader';
import { measureTree } from '../../vessels/lumen/measure-tree';
import type { FitCache } from '../../vessels/lumen/measure-tree';
import { readVessel } from '../../vessels/lumen/read-vessel';
import type { Reading } from '../../vessels/lumen/read-vessel';
import { originOn } from '../../vessels/lumen/surroundings';
import { findingOf, UNPLACED_HEART } from '../anatomy/heart';
import type { HeartSurvey } from '../anatomy/heart';
import { CORONARY } from '../coronary-profile';
import { circulationOf } from '../naming/circulation';
import { acquisitionOf } from './acquisition';
import FITTED from './grader.json';
import { qualityOf } from './quality';

/** A branch that leaves this near to its parent's end carries on from it. */
const AT_END_MM = 2;

/** Readings go by all that they depend on, as fits do. */
export interface AnalysisCache extends FitCache {
  readings: Map<string, Reading>;
}

export interface ReadArteriesInput {
  volume: Volume;
  tree: VesselTree;
  corrections: Corrections;
  survey?: HeartSurvey;
  /** What was found and corrected in `volume`. */
  motion?: MotionSummary;
  /** From the last analysis of this volume. */
  cache?: AnalysisCache;
  /** Another than the product's, for scoring a patient who was left out of its fit. */
  grader?: Grader;
}

/** What is known of the branches that carry on from this one's end. */
export function daughtersOf<Known>(branch: Branch, known: Map<Branch, Known>): Known[] {
  return [...known]
    .filter(([child]) => child.parent === branch.id && originOn(branch, child).toEndMm < AT_END_MM)
    .map(([, each]) => each);
}

export function readArteries(input: ReadArteriesInput): { analysis: TreeAnalysis; cache: AnalysisCache } {
  const list = asBranches(input.tree);
  const { volume, survey = UNPLACED_HEART, grader = FITTED } = input;
  const { psf, measured, cache } = measureTree(
    volume,
    list,
    CORONARY,
    acquisitionOf(volume, survey, input.motion),
    input.cache,
  );
  const { contours, references } = input.corrections;
  const [readings, byKey] = [new Map<Branch, Reading>(), new Map<string, Reading>()];
  for (const artery of measured.toReversed()) {
    const { branch } = artery;
    const daughtersMm = daughtersOf(branch, readings).map(({ originReferenceMm }) => originReferenceMm);
    const isOwn = (correction: { branch: BranchId }): boolean => correction.branch === branch.id;
    const own = { contours: contours.filter(isOwn), references: references.filter(isOwn) };
    const key = JSON.stringify([artery.key, branch.id, branch.name, own, daughtersMm]);
    const reading = input.cache?.readings.get(key) ?? readVessel(psf, CORONARY, grader, artery, own, daughtersMm);
    readings.set(branch, reading);
    byKey.set(key, reading);
  }
  const inOrder = list.branches.flatMap((branch) => readings.get(branch) ?? []);
  const heart = findingOf(survey);
  const analysis = {
    vessels: inOrder.map(({ vessel }) => vessel),
    lesions: inOrder.flatMap(({ lesions }) => lesions).sort((a, b) => b.diameterStenosis - a.diameterStenosis),
    plaques: inOrder.flatMap(({ plaques }) => plaques),
    suspicious: inOrder.flatMap(({ suspicious }) => suspicious),
    // The pools may be the right heart's, which a pulmonary angiogram fills best.
    quality: qualityOf({ ...psf, bloodHu: survey.heart?.bloodHu ?? psf.bloodHu }),
    heart,
    ...(heart === 'found'
      ? circulationOf(input.tree, survey.heart)
      : { dominance: null, anomalies: [], notFollowed: [] }),
    blurMm: psf.blurMm,
  };
  return { analysis, cache: { ...cache, readings: byKey } };
}
