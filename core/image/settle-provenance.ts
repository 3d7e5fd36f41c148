import { bisectLeft, bisectRight } from 'd3-array';
import type { Provenance, Units } from './provenance';
import type { Volume, VoxelArray } from './volume';

const SAMPLE_SIZE = 2 ** 14;
/** As a share of 2³². */
const GOLDEN_SECTION = 0x9e3779b9;

type Band = readonly [low: number, high: number];

const AIR: Band = [-1100, -700];
const FAT: Band = [-160, -40];
const WATER: Band = [-15, 15];
/** From unenhanced brain to enhanced myocardium. */
const SOFT_TISSUE: Band = [20, 130];
const BLOOD_OR_BONE_HU = 250;
const METAL_HU = 2000;
const INTERCEPT = 1024;
/** A value is a clipping limit when this many samples have it, and more than have the values next to it. */
const LEAST_PILE = 5;
/** Noise, resampling or lossy coding after the clipping spreads that pile over at most this many HU. */
const BLURRED_PILE_HU = 16;

/** Golden-ratio steps, since a fixed stride can fall in step with the rows. */
export function sampledOffset(n: number, length: number): number {
  return Math.floor(((Math.imul(n, GOLDEN_SECTION) >>> 0) / 2 ** 32) * length);
}

/** Ascending. */
export function sortedSample(voxels: VoxelArray, size = SAMPLE_SIZE): Float32Array {
  const sample = new Float32Array(Math.min(size, voxels.length));
  const isWhole = sample.length === voxels.length;
  let count = 0;
  for (let n = 0; n < sample.length; n++) {
    const value = voxels[isWhole ? n : sampledOffset(n, voxels.length)];
    if (value - value === 0) sample[count++] = value;
  }
  return sample.subarray(0, count).sort();
}

/** The quantile of values that are already in order. */
export function ranked(sorted: Float32Array, fraction: number): number {
  return sorted[Math.round(fraction * (sorted.length - 1))] ?? 0;
}

function countIn(sorted: Float32Array, [low, high]: Band): number {
  return bisectRight(sorted, high) - bisectLeft(sorted, low);
}

function densityIn(sorted: Float32Array, band: Band): number {
  return countIn(sorted, band) / (band[1] - band[0]);
}

function withoutLowest(sorted: Float32Array): Float32Array {
  return sorted.subarray(bisectRight(sorted, sorted[0]));
}

/** How densely the values lie in the fullest 36 HU of a band. That is wide enough for values stored in coarse steps. */
function peakIn(sorted: Float32Array, [low, high]: Band): number {
  let peak = 0;
  for (let from = low; from + 36 <= high; from += 4) peak = Math.max(peak, densityIn(sorted, [from, from + 36]));
  return peak;
}

/** Whether the values pile up at one end of their range, as they do when all beyond it were moved there. */
function pilesUp(sorted: Float32Array, end: 'low' | 'high'): boolean {
  const [least, most] = [ranked(sorted, 0), ranked(sorted, 1)];
  const limit = end === 'low' ? least : most;
  const pile = countIn(sorted, [limit, limit]);
  const next = sorted[end === 'low' ? pile : sorted.length - 1 - pile];
  const reach = (most - least) / 50;
  const others = end === 'low' ? sorted.subarray(pile) : sorted.subarray(0, -pile);
  return pile >= LEAST_PILE && pile > 1.5 * countIn(others, [next - reach, next + reach]);
}

/**
 * The sample of a clipped CT as it was before it was padded with air, or had its floor blurred by a little noise. Any other
 * sample is given back as it is.
 */
function asClipped(sample: Float32Array): Float32Array {
  const field = sample[0] < AIR[1] ? withoutLowest(sample) : sample;
  const least = ranked(field, 0.01);
  const floor = Math.round(field[bisectRight(field, least + BLURRED_PILE_HU) >> 1]) || 0;
  const top = 2 * floor - least;
  const pile = bisectRight(field, top);
  const above = bisectRight(field, top + BLURRED_PILE_HU) - pile;
  // Clipping cuts through tissue, so the values run right down to the pile.
  const isClipped = floor > AIR[1] && pile > 2 * above && above > pile / 100;
  return isClipped ? field.slice().fill(floor, 0, pile) : sample;
}

/**
 * A CT from which fat and air were cut off. A masked MR also has a floor, but its values do not run down to it, and
 * much less of it is bright.
 */
function isCtClippedAtWater(sample: Float32Array): boolean {
  const [floor, body] = [sample[0], withoutLowest(sample)];
  const nearFloor = densityIn(body, [floor, floor + 20]);
  const softTissue = peakIn(body, [SOFT_TISSUE[0] + 10, SOFT_TISSUE[1]]);
  return (
    floor >= WATER[0] &&
    floor <= 0 &&
    sample.length - body.length > countIn(body, [floor, floor + 20]) &&
    nearFloor > 0.08 * softTissue &&
    nearFloor < 3 * softTissue &&
    2 * softTissue > peakIn(body, [SOFT_TISSUE[1], BLOOD_OR_BONE_HU]) &&
    countIn(body, [BLOOD_OR_BONE_HU, Infinity]) > 0.06 * body.length &&
    ranked(body, 0.9) < METAL_HU
  );
}

/** Whether voxels darker than `level` lie together, as fat and lung do, and not scattered, as noise is. */
function darkVoxelsAdjoin(voxels: VoxelArray, level: number): boolean {
  let [dark, adjoined] = [0, 0];
  for (let n = 0; n < SAMPLE_SIZE / 8; n++) {
    const offset = sampledOffset(n, voxels.length);
    if (!(voxels[offset] < level)) continue;
    dark++;
    if (voxels[offset + 2] < level) adjoined++;
  }
  return adjoined > dark / 2;
}

/** `sample` is of the `voxels` less `offset`. */
function looksLikeHounsfield(sample: Float32Array, voxels: VoxelArray, offset = 0): boolean {
  if (ranked(sample, 0.98) > 2 * METAL_HU) return false;
  // Padding round the field of view lies below air.
  const field = sample.subarray(bisectLeft(sample, AIR[0]));
  const hasAir = countIn(field, AIR) > 0.002 * field.length && peakIn(field, AIR) > peakIn(field, [-650, -350]);
  if (hasAir || isCtClippedAtWater(asClipped(sample))) return true;
  const tissue = Math.max(peakIn(field, FAT), peakIn(field, SOFT_TISSUE));
  // A subtraction or a phase image has negative values too, but they thin out from a peak at 0.
  const water = densityIn(withoutLowest(field), WATER);
  const peaksAtZero = water > tissue * (Math.abs(ranked(field, 0.5)) < 8 ? 1 : 2);
  const hasFatOrLung =
    countIn(field, [AIR[0], FAT[1]]) > 0.02 * field.length && darkVoxelsAdjoin(voxels, FAT[1] + offset);
  const hasBone = ranked(field, 1) > 400 && ranked(field, 0.25) > WATER[1] && ranked(field, 0.5) < SOFT_TISSUE[1];
  return sample[0] < 0 && tissue > 0 && !peaksAtZero && (hasFatOrLung || hasBone);
}

function lacksIntercept(sample: Float32Array, voxels: VoxelArray): boolean {
  const countNear = ([low, high]: Band): number => countIn(sample, [low + INTERCEPT, high + INTERCEPT]);
  const tissue = countNear([FAT[0], SOFT_TISSUE[1]]);
  if (tissue <= Math.max(0.1 * sample.length, 2 * countNear([-600, -300]))) return false;
  const shifted = sample.map((value) => value - INTERCEPT);
  return looksLikeHounsfield(shifted, voxels, INTERCEPT);
}

function unitsOf(sample: Float32Array, voxels: VoxelArray, modality: string): Units {
  if (modality !== 'CT' && modality !== '') return 'arbitrary';
  const [least, most] = [ranked(sample, 0), ranked(sample, 1)];
  const isCt = modality === 'CT';
  if (least === most) return isCt ? 'HU' : 'arbitrary';
  if (least >= -1.1 && most <= 1.1) return '0-1';
  if (least < 0 && least > -10 && most < 50 && Math.abs(ranked(sample, 0.5)) < 3) return 'z-score';
  const isBytes = voxels instanceof Uint8Array || (least === 0 && most > (isCt ? 200 : 64));
  if (isBytes && most <= 255) return '0-255';
  if (lacksIntercept(sample, voxels)) return 'HU+1024';
  return isCt || looksLikeHounsfield(sample, voxels) ? 'HU' : 'arbitrary';
}

/**
 * Whether values near the type's maximum lie next to values near its minimum, which in a blurred image means overflow.
 */
function wrapsRound(voxels: VoxelArray, most: number): boolean {
  const limit = [2 ** 8, 2 ** 12, 2 ** 16].find((values) => most < values && most > 0.95 * values);
  if (!limit) return false;
  // Exactly 0 may be a background that was cut away.
  const isLow = (value: number): boolean => value > 0 && value < 0.25 * limit;
  let [bright, wrapped] = [0, 0];
  for (let n = 0; n < SAMPLE_SIZE; n++) {
    const offset = sampledOffset(n, voxels.length);
    if (voxels[offset] < 0.85 * limit) continue;
    bright++;
    if (isLow(voxels[offset - 1]) || isLow(voxels[offset + 1])) wrapped++;
  }
  return wrapped >= LEAST_PILE && wrapped > bright / 8;
}

/** Adds what a sample of the values shows to what the headers state. */
export function settleProvenance(
  { voxels }: Pick<Volume, 'voxels'>,
  stated: Partial<Provenance> = {},
  sample = sortedSample(voxels),
): Provenance {
  const { modality = '', units = unitsOf(sample, voxels, modality) } = stated;
  const provenance: Provenance = { ...stated, modality, units };
  const [least, most] = [ranked(sample, 0), ranked(sample, 1)];
  const step = (most - least) / 50;
  // A mask, or a drawing without noise, has piles at both ends and little between them.
  const between = countIn(sample, [least + step, most - step]);
  if (between < countIn(sample, [most, most]) / 2) return provenance;
  const clipped = asClipped(sample);
  if (units === 'HU' && clipped[0] > AIR[1] && pilesUp(clipped, 'low')) provenance.clippedBelow = clipped[0];
  if ((units !== 'HU' || most < METAL_HU) && pilesUp(sample, 'high')) provenance.cappedAt = most;
  if (provenance.cappedAt === undefined && least >= 0 && wrapsRound(voxels, most)) provenance.overflowed = true;
  return provenance;
}

/** A scan's own provenance. A volume that was made in memory has only its values to go by. */
export function provenanceOf(volume: Volume): Provenance {
  return volume.provenance ?? settleProvenance(volume);
}
