import { createHash } from 'node:crypto';
import { InputError } from '../../../core/errors';
import { arcLengths } from '../../../core/geometry/polyline';
import type { Tube } from '../../../core/geometry/polyline';
import type { PatientPoint } from '../../../core/geometry/vec3';
import { isSurelyNotHounsfield, whyNotHounsfield } from '../../../core/image/value-warnings';
import type { Volume } from '../../../core/image/volume';
import { parentsFirst } from '../../../core/vessels/branches';
import type { Branch, BranchList } from '../../../core/vessels/branches';
import { between } from '../../../core/vessels/tree-building';
import type { VesselProfile } from '../profile';
import { inflowOfRoot, outflowOf } from './blood';
import type { Inflow } from './blood';
import { calibrated, usualPsfOf } from './calibrate';
import { fitLumen } from './lumen';
import type { Lumen } from './lumen';
import type { Calibration, PsfNoiseModel, Slabs } from './psf';
import { recentred } from './recentre';
import { refuseForeignTree, refuseStrayTree } from './refusals';
import { planesAlong, resampledCentreline } from './resampled-centreline';
import { indexAtArc, surroundingsOf } from './surroundings';
import type { Surroundings } from './surroundings';

export interface MeasuredArtery extends Lumen {
  branch: Branch;
  /** The hash of all that its fit depends on. */
  key: string;
}

/** What the caller knows of the scan. It must be the same for every measurement that shares a cache. */
export interface Acquisition {
  slabs: Slabs;
  /** Where vessels like the tree's are, to calibrate on. */
  isInTerritory: (place: PatientPoint) => boolean;
}

/** What measuring a tree found out, for the next measurement of the same scan. Lumens go by their surroundings' hash. */
export interface FitCache {
  calibration: Calibration;
  inflows: Map<string, Inflow>;
  lumens: Map<string, Lumen>;
}

/** A feeder's blood is followed in pieces of this length, so that feeders that start alike share the work. */
const PIECE_MM = 25;
const LEAST_PIECE_MM = 8;

const hashOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64');

/** The blood at the end of a feeder. `known` and `used` hold the blood at the end of each piece, by all that precedes it. */
function inflowFrom(psf: PsfNoiseModel, feeder: Tube, known: Map<string, Inflow>, used: Map<string, Inflow>): Inflow {
  const arcs = arcLengths(feeder.points);
  let [inflow, key]: [Inflow | undefined, string] = [undefined, ''];
  for (let fromMm = 0; !inflow || fromMm < arcs[arcs.length - 1] - LEAST_PIECE_MM; fromMm += PIECE_MM) {
    const piece = between(feeder, indexAtArc(arcs, fromMm), indexAtArc(arcs, fromMm + PIECE_MM));
    key = hashOf([key, piece.points]);
    inflow = used.get(key) ?? known.get(key) ?? outflowOf(psf, planesAlong(recentred(psf, piece)), inflow);
    used.set(key, inflow);
  }
  return inflow;
}

/** Fits the lumen along every branch that `known` has no fit for. Parents come before their children. */
export function fitTree(
  psf: PsfNoiseModel,
  tree: BranchList,
  profile: VesselProfile,
  known?: FitCache,
): Omit<FitCache, 'calibration'> & { measured: MeasuredArtery[] } {
  const inflows = new Map<string, Inflow>();
  const fitted = (surroundings: Surroundings): Lumen => {
    const centreline = resampledCentreline(psf, profile, surroundings);
    const { feeder } = surroundings;
    const inflow = feeder ? inflowFrom(psf, feeder, known?.inflows ?? inflows, inflows) : inflowOfRoot(psf, centreline);
    return fitLumen(psf, centreline, inflow);
  };
  const lumens = new Map<string, Lumen>();
  const measured = parentsFirst(tree).map((branch) => {
    const surroundings = surroundingsOf(tree, branch);
    const key = hashOf(surroundings);
    const lumen = known?.lumens.get(key) ?? fitted(surroundings);
    lumens.set(key, lumen);
    return { branch, key, ...lumen };
  });
  return { measured, inflows, lumens };
}

/** Calibrates on the scan, unless that is `known`, and fits the tree. One that is not this scan's is refused. */
export function measureTree(
  volume: Volume,
  tree: BranchList,
  profile: VesselProfile,
  { slabs, isInTerritory }: Acquisition,
  known?: FitCache,
): { psf: PsfNoiseModel; measured: MeasuredArtery[]; cache: FitCache } {
  refuseStrayTree(volume, tree);
  const usual = usualPsfOf(volume, slabs);
  if (isSurelyNotHounsfield(usual.provenance))
    throw new InputError(`${whyNotHounsfield(usual.provenance)} Measuring the lumen needs the original CT.`);
  refuseForeignTree(usual, tree);
  const calibration = known?.calibration ?? calibrated(volume, usual, isInTerritory);
  const psf = { ...usual, ...calibration };
  const { measured, ...fits } = fitTree(psf, tree, profile, known);
  return { psf, measured, cache: { calibration, ...fits } };
}
