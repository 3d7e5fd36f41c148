import { sort } from 'd3-array';
import { taper } from '../../../core/statistics';
import { fftLength } from '../../imaging/filters/fft';
import { indexAt, nearestIndex, placeOf, storedAt } from './axial-stack';
import type { AxialStack } from './axial-stack';
import type { Beat } from './beat';
import { ChangedPixels } from './changed-pixels';
import { blurMmOf, smearRadiusMm, travelMmOf } from './half-scan';
import type { Motion } from './half-scan';
import { BORDER_MM, holdLung, holdSharpVessels, mobilityIn } from './mobility';
import type { Square } from './mobility';
import { apartMm } from './plane';
import type { Vec2 } from './plane';
import { Refocuser } from './refocus';
import type { Unclipping } from './refocus';
import { SliceChange } from './slice-change';

// Round the artery it is the motion that fades out, and not the corrected picture: an edge or a branch that leaves the
// corrected zone then bends back to where it was, and is not drawn twice.

/** The whole motion is undone over the smear and this much more. */
const MARGIN_MM = 3;
/** The motion then fades out over this distance, and this share of its travel. */
const FADING = { mm: 5, travelShare: 0.3 };
/** Above and below the artery, it holds and then fades out over these distances. */
const ALONG_Z_MM = { inner: 3, outer: 7 };
/** Where the artery runs within a slice, a patch with its own motion is cut this often. */
const PATCH_EVERY_MM = 8;
const PAINT_EVERY_MM = 2.5;
/** Pictures are made for shares of the motion that differ by at most this travel, and blended. */
const LEVEL_MM = 4;
/** A vessel that is round and sharp cannot have shared a motion that blurs this much. */
const PLAIN_BLUR_MM = 1.2;
/** With no skirt, the lumen of a clipped scan would come out too narrow. */
const UNCLIPPING: Unclipping = { rounds: 6, haste: 1.3, firstDepth: 0.7, skirt: 0.55 };

/** A place on a smeared artery. */
export interface Station {
  beat: Beat;
  place: Vec2;
  zMm: number;
  motion: Motion;
  movesLung: boolean;
}

const innerMmOf = ({ motion }: Station): number => smearRadiusMm(motion) + MARGIN_MM;
const outerMmOf = (station: Station): number =>
  innerMmOf(station) + FADING.mm + FADING.travelShare * travelMmOf(station.motion);

/** For each pixel of a slice, the share of the motion that is undone there. */
function paintShares(shares: Float32Array, { x, y }: AxialStack, stations: Station[], zMm: number): void {
  shares.fill(0);
  const painted: Station[] = [];
  for (const station of stations) {
    const { place } = station;
    // The nearest come first, and cover what lies close beside them.
    if (painted.some((other) => apartMm(other.place, place) < PAINT_EVERY_MM)) continue;
    painted.push(station);
    const [innerMm, outerMm] = [innerMmOf(station), outerMmOf(station)];
    const most = taper(Math.abs(station.zMm - zMm), ALONG_Z_MM.inner, ALONG_Z_MM.outer);
    const span = (axis: typeof x, middleMm: number): number[] => [
      Math.max(0, Math.ceil(indexAt(axis, middleMm - outerMm))),
      Math.min(axis.count, indexAt(axis, middleMm + outerMm)),
    ];
    const [[left, right], [top, bottom]] = [span(x, place[0]), span(y, place[1])];
    for (let j = top; j < bottom; j++) {
      const dy = placeOf(y, j) - place[1];
      for (let i = left, at = left + x.count * j; i < right; i++, at++) {
        if (shares[at] >= most) continue;
        const dx = placeOf(x, i) - place[0];
        const squared = dx * dx + dy * dy;
        if (squared >= outerMm * outerMm) continue;
        const share = most * taper(Math.sqrt(squared), innerMm, outerMm);
        if (share > shares[at]) shares[at] = share;
      }
    }
  }
}

function cutOut(
  { voxels, first, x, y, z }: AxialStack,
  left: number,
  top: number,
  k: number,
  size: number,
): Float32Array {
  const values = new Float32Array(size * size);
  const columns = new Int32Array(size);
  for (let i = 0; i < size; i++) columns[i] = storedAt(x, left + i);
  for (let j = 0, at = 0; j < size; j++) {
    const row = first + k * z.stride + storedAt(y, top + j);
    for (let i = 0; i < size; i++) values[at++] = voxels[row + columns[i]];
  }
  return values;
}

function undoIn(k: number, station: Station, zone: Float32Array, changed: ChangedPixels, change: SliceChange): void {
  const { beat, place, motion, movesLung } = station;
  const { x, y, z } = beat.stack;
  const pixelMm: Vec2 = [x.spacingMm, y.spacingMm];
  const reachMm = outerMmOf(station) + MARGIN_MM;
  const size = fftLength((2 * reachMm + BORDER_MM) / Math.min(...pixelMm));
  const refocuser = Refocuser.of(size, pixelMm);
  const [left, top] = [nearestIndex(x, place[0]) - size / 2, nearestIndex(y, place[1]) - size / 2];
  const square: Square = { cornerMm: [placeOf(x, left), placeOf(y, top)], pixelMm, size, zMm: placeOf(z, k) };
  const freedoms = mobilityIn(square, beat.zone, innerMmOf(station));
  const levels = 2 * Math.max(1, Math.ceil(travelMmOf(motion) / LEVEL_MM / 2));
  const listRow = (j: number): void => {
    const dy = placeOf(y, top + j) - place[1];
    const [row, end] = [left + x.count * (top + j), Math.min(size, x.count - left)];
    for (let i = Math.max(0, -left); i < end; i++) {
      const share = zone[row + i] * freedoms[i + size * j];
      if (share === 0) continue;
      const squared = (placeOf(x, left + i) - place[0]) ** 2 + dy * dy;
      if (squared > reachMm * reachMm) continue;
      const own = levels * share * taper(Math.sqrt(squared), reachMm - BORDER_MM, reachMm);
      // Where patches overlap, each artery keeps its own motion.
      changed.add(i + size * j, own, 1 / (1 + squared * squared));
    }
  };
  changed.clear();
  for (let j = Math.max(0, -top); j < Math.min(size, y.count - top); j++) listRow(j);

  const patch = cutOut(beat.stack, left, top, k, size);
  const mobility = freedoms.slice();
  if (!movesLung) holdLung(mobility, patch, square);
  if (blurMmOf(motion) > PLAIN_BLUR_MM) holdSharpVessels(mobility, patch, square, beat.bloodHu);
  const floorHu = beat.clippedBelow ?? -Infinity;
  if (beat.clippedBelow !== undefined) refocuser.unclip([{ values: patch, mobility }], floorHu, motion, UNCLIPPING);
  const spectrum = refocuser.movingPartOf([{ values: patch, mobility }]);
  refocuser.aim(motion);
  for (let level = 1; level < Math.min(levels, changed.mostLevels + 1); level += 2) {
    changed.blend(level, refocuser.changesOf(spectrum, level / levels, (level + 1) / levels));
  }
  changed.passOn(change, patch, [left, top], size, floorHu);
}

/** Writes the smears, in focus, into `target`, which holds a copy of their scan. No other voxel changes. */
export function undoMotion(stations: Station[], target: AxialStack): void {
  const { x, y, z } = target;
  const change = new SliceChange(target);
  const shares = new Float32Array(x.count * y.count);
  const changed = new ChangedPixels(shares.length);
  for (let k = 0; k < z.count; k++) {
    const offMm = (station: Station): number => Math.abs(station.zMm - placeOf(z, k));
    const isNear = (station: Station): boolean =>
      k >= station.beat.from && k < station.beat.to && offMm(station) < ALONG_Z_MM.outer;
    const near = sort(stations.filter(isNear), offMm);
    if (near.length === 0) continue;
    paintShares(shares, target, near, placeOf(z, k));
    const cut: Station[] = [];
    for (const station of near) {
      // What only passes by above or below needs a patch of its own less.
      const apart = PATCH_EVERY_MM + Math.max(0, offMm(station) - ALONG_Z_MM.inner / 2);
      if (cut.some(({ place }) => apartMm(place, station.place) < apart)) continue;
      cut.push(station);
      undoIn(k, station, shares, changed, change);
    }
    change.applyTo(k);
  }
}
