import type { Volume } from '../../../core/image/volume';
import { median } from '../../../core/statistics';
import type { Slab } from '../../filters/separable';
import type { Background } from './background';
import { overCylinder } from './cylinder';
import { PROFILE_MODELS, profileAt } from './profile-model';
import type { ProfileModel } from './profile-model';
import type { Ridges } from './ridges';
import type { Table } from './table';
import { FINEST_SIGMA_UNITS, unitMm } from './units';

/** What the fitted profile says of each accepted ridge. */
export const WALL_COLUMNS = [
  'wallMm',
  // The fitted value on the axis.
  'peak',
  // The value at the wall, in the image as it is and at the finest scale.
  'sharpLevel',
  'pooledLevel',
] as const;
export type Walls = Table<(typeof WALL_COLUMNS)[number]>;

export interface ProfileOrder {
  volume: Volume;
  ridges: Ridges;
  accepted: Int32Array;
  background: Background;
}

const BINS = 24;
/** The cylinder of voxels that a profile is fitted to. */
const CYLINDER_SIGMAS = { radius: 4, halfLength: 1.8 };
const RADII_SIGMAS = Array.from({ length: 40 }, (_, n) => 0.6 * 1.048 ** n);
const EXACT_FIT = 0.005;
const RIDGES_TO_CHOOSE_BY = 400;
/** A blurred plug's wall is drawn at this share of its peak: just outside half, since flow is slow at the wall. */
const PLUG_WALL_SHARE = 0.4;
/** Any thinner, a vessel would fall apart into single voxels. */
const THINNEST_UNITS = 0.95;

interface Template {
  signal: Float64Array;
  wallMm: number;
  peak: number;
  sharpLevel: number;
  pooledLevel: number;
}

function templatesOf({ shape, blurUnits }: ProfileModel, sigmaMm: number, unit: number): Template[] {
  const binMm = (CYLINDER_SIGMAS.radius * sigmaMm) / BINS;
  // A wide vessel is never quite round or straight, which blurs its mean profile as well.
  const blurMm = Math.hypot(blurUnits * unit, 0.05 * sigmaMm);
  return RADII_SIGMAS.map((radius) => {
    const at = (mm: number, blur = blurMm): number => profileAt(shape, radius * sigmaMm, blur, mm);
    const signal = Float64Array.from({ length: BINS }, (_, bin) => at((bin + 0.5) * binMm));
    const peak = at(0);
    const level = PLUG_WALL_SHARE * peak;
    const outside = Math.max(1, signal.findLastIndex((value) => value > level) + 1);
    const past = outside < BINS ? (level - signal[outside]) / (signal[outside - 1] - signal[outside]) : 0;
    const wallMm = Math.max(
      THINNEST_UNITS * unit,
      shape === 'plug' ? (outside + 0.5 - past) * binMm : radius * sigmaMm,
    );
    const pooledLevel = at(wallMm, Math.hypot(blurMm, FINEST_SIGMA_UNITS * unit));
    return { signal, wallMm, peak, sharpLevel: shape === 'plug' ? level : at(wallMm), pooledLevel };
  });
}

function templateStore(model: ProfileModel, unit: number): (sigmaMm: number) => Template[] {
  const store = new Map<number, Template[]>();
  return (sigmaMm) => {
    const templates = store.get(sigmaMm) ?? templatesOf(model, sigmaMm, unit);
    store.set(sigmaMm, templates);
    return templates;
  };
}

const sums = new Float64Array(BINS);
const counts = new Float64Array(BINS);

/** What lies round a vessel counts as no darker than tissue: a wall beside air is not further out. */
function baseOf({ ridges, background }: ProfileOrder, n: number): number {
  return Math.max(ridges.surround[n], background.tissueLevel - background.noise);
}

/** Fills `sums` and `counts` with the voxels round ridge n, by their distance from its axis. */
function gather(order: ProfileOrder, n: number): void {
  const {
    volume: { grid, voxels },
    ridges,
  } = order;
  const sigmaMm = ridges.sigmaMm[n];
  const radiusMm = CYLINDER_SIGMAS.radius * sigmaMm;
  const base = baseOf(order, n);
  const stride = Math.max(1, Math.round(sigmaMm / unitMm(grid) / 1.5));
  sums.fill(0);
  counts.fill(0);
  const cylinder = {
    radiusMm,
    halfLengthMm: Math.max(1.6 * unitMm(grid), 0.6 * sigmaMm),
    stride,
    from: 0,
    to: grid.size[2],
  };
  overCylinder(grid, ridges, n, cylinder, (offset, acrossMm) => {
    const bin = ((acrossMm / radiusMm) * BINS) | 0;
    sums[bin] += voxels[offset] - base;
    counts[bin]++;
  });
}

/** The template that leaves the least squared error, with its amplitude and the squares that it explains. */
function bestFit(templates: Template[]): { template: Template; amplitude: number; explained: number } {
  let best = { template: templates[0], amplitude: 0, explained: 0 };
  for (const template of templates) {
    let [product, power] = [0, 0];
    for (let bin = 0; bin < BINS; bin++) {
      product += template.signal[bin] * sums[bin];
      power += template.signal[bin] * template.signal[bin] * counts[bin];
    }
    const explained = (product * product) / power;
    if (product > 0 && explained > best.explained) best = { template, amplitude: product / power, explained };
  }
  return best;
}

/** The model that explains the most of the profiles of a sample of the accepted ridges. */
export function chooseProfileModel(order: ProfileOrder): ProfileModel {
  const { volume, ridges, accepted } = order;
  const stores = PROFILE_MODELS.map((model) => templateStore(model, unitMm(volume.grid)));
  const clean = accepted.filter((n) => ridges.isolation[n] > 0.85);
  const { noiseKind } = order.background;
  const scores = PROFILE_MODELS.map(() => 0);
  const misfits: number[] = [];
  for (let row = 0; row < clean.length; row += Math.ceil(clean.length / RIDGES_TO_CHOOSE_BY)) {
    gather(order, clean[row]);
    const explained = stores.map((store) => bestFit(store(ridges.sigmaMm[clean[row]])).explained);
    explained.forEach((squares, model) => (scores[model] += squares));
    const squares = sums.reduce((total, sum, bin) => total + (counts[bin] && (sum * sum) / counts[bin]), 0);
    misfits.push(1 - Math.max(...explained) / squares);
  }
  // Correlated noise shows that the scanner has blurred the image. A threshold leaves a sharp foot on any profile.
  const mayBeSharp = noiseKind === 'white' || (noiseKind === 'none' && median(misfits) < EXACT_FIT);
  const allowed = scores.map((score, model) => (mayBeSharp || PROFILE_MODELS[model].shape === 'plug' ? score : -1));
  return PROFILE_MODELS[allowed.indexOf(Math.max(...allowed))];
}

/** Fills the rows of `walls` for the accepted ridges `from` to `to`. */
export function fitWalls(order: ProfileOrder & Slab & { model: ProfileModel; walls: Walls }): void {
  const { volume, ridges, accepted, model, walls, from, to } = order;
  const templatesAt = templateStore(model, unitMm(volume.grid));
  for (const n of accepted.subarray(from, to)) {
    gather(order, n);
    const { template, amplitude } = bestFit(templatesAt(ridges.sigmaMm[n]));
    walls.wallMm[n] = template.wallMm;
    for (const column of ['peak', 'sharpLevel', 'pooledLevel'] as const)
      walls[column][n] = baseOf(order, n) + amplitude * template[column];
  }
}
