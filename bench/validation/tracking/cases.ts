/** The scans that the tracker is fitted on and scored on. */
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../../../core/errors';
import type { Volume } from '../../../core/image/volume';
import type { BranchList } from '../../../core/vessels/branches';
import { toJoined } from '../../../core/vessels/joins';
import { EMPTY_TREE } from '../../../core/vessels/tree';
import type { VesselTree } from '../../../core/vessels/tree';
import { treeAsScanned } from '../../../workers/cardiac/motion/as-scanned';
import { correctMotion } from '../../../workers/cardiac/motion/correct-motion';
import type { ScoringModel } from '../../../workers/cardiac/tracking/scoring-model';
import { trackTree } from '../../../workers/cardiac/tracking/track';
import type { TrackOptions } from '../../../workers/cardiac/tracking/track';
import { openScan } from '../../../workers/io/scans/open';
import { readTree } from '../../../workers/io/trees/read-tree';
import type { CohortFacts } from '../../../workers/phantoms/cohort/truth';
import { inlineExecutor } from '../../../workers/runtime/inline-executor';
import { pool } from '../../../test/support/context';
import { quietContext } from '../../../workers/runtime/job';
import type { JobContext } from '../../../workers/runtime/job';
import { LANDMARKS } from './landmarks';
import type { MarkedVessel } from './landmarks';

export interface PhantomTruth {
  tree: BranchList;
  veins: BranchList;
  motion: CohortFacts['motion'];
}

/** A real heart has its `landmarks`, and a phantom its `truth`. */
export interface Case {
  name: string;
  volume: Volume;
  landmarks?: MarkedVessel[];
  truth?: PhantomTruth;
}

/** The real hearts in groups that are left out of a fit together. 1001 and 1020 are one patient. */
export const FOLDS: string[][] = [
  ['1001', '1020', '1007', '1015'],
  ['1003', '1009', '1016'],
  ['1004', '1011', '1019'],
];

export const foldOf = (heart: string): number => FOLDS.findIndex((fold) => fold.includes(heart));

/** Where `fit.ts` leaves the weights fitted without each fold. */
export const FOLD_WEIGHTS = 'results/tracking-folds.json';

export const readFoldWeights = (): ScoringModel[] => JSON.parse(readFileSync(FOLD_WEIGHTS, 'utf8')) as ScoringModel[];

export const context: JobContext = quietContext(inlineExecutor(pool));

/** The product's tree, or an empty one where it finds none. It lies on the copy that is corrected for motion. */
export async function tracked(
  volume: Volume,
  { seeds = [], scoring }: Partial<TrackOptions> = {},
): Promise<VesselTree> {
  const corrected = await correctMotion(volume, context);
  const options = { seeds: seeds.map(toJoined(corrected.summary.joins)), scoring };
  return trackTree(corrected.volume, options, context).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    console.error(error.message);
    return EMPTY_TREE;
  });
}

export async function trackedOnScan(volume: Volume, options?: Partial<TrackOptions>): Promise<BranchList> {
  return treeAsScanned(volume, await tracked(volume, options), context);
}

export function realHearts(): string[] {
  const folder = process.env.OSTIUM_PUBLIC_SCANS;
  return folder ? Object.keys(LANDMARKS).map((name) => join(folder, 'hearts', name)) : [];
}

export async function readVolume(path: string): Promise<Volume> {
  return (await openScan(path, undefined, context)).volume;
}

/** Only the cohort's hearts have their veins and motion written down. */
async function readTruth(folder: string): Promise<PhantomTruth | undefined> {
  const [tree, veins, facts] = ['truth-tree', 'truth-veins', 'truth'].map((name) => join(folder, `${name}.json`));
  if (!existsSync(tree)) return undefined;
  return {
    tree: await readTree(tree, console.warn),
    veins: existsSync(veins) ? await readTree(veins, () => undefined) : { version: 1, branches: [] },
    motion: (JSON.parse(readFileSync(facts, 'utf8')) as Partial<CohortFacts>).motion ?? [],
  };
}

/** `folder` is a real heart's, or one that `ostium phantom` wrote. */
export async function openCase(folder: string): Promise<Case> {
  const image = join(folder, 'image.nii');
  return {
    name: basename(folder),
    volume: await readVolume(existsSync(image) ? image : join(folder, 'dicom')),
    landmarks: LANDMARKS[basename(folder)],
    truth: await readTruth(folder),
  };
}

/** A real heart as the tracker gets it: corrected for motion, with its landmarks carried across the joined slabs. */
export async function correctedCase({ name, volume, landmarks = [] }: Case): Promise<Case> {
  const corrected = await correctMotion(volume, context);
  const carry = toJoined(corrected.summary.joins);
  return {
    name,
    volume: corrected.volume,
    landmarks: landmarks.map((vessel) => ({ ...vessel, points: vessel.points.map(carry) })),
  };
}
