/** Which edges round an artery share its motion: for each pixel of a patch, from 0 to 1. */
import { range } from 'd3-array';
import { taper } from '../../../core/statistics';
import type { ArteryZone } from './artery-zone';
import { FAT_HU, LUNG_HU } from './beat';
import { bilinear } from './plane';
import type { Vec2 } from './plane';
import type { Patch } from './refocus';

/** A square patch of a slice, with an artery near its middle. Its side is a multiple of `NODE_PIXELS`. */
export interface Square {
  /** The place of the first pixel. */
  cornerMm: Vec2;
  pixelMm: Vec2;
  size: number;
  zMm: number;
}

/** Mobility changes slowly, so it is found every so many pixels. */
const NODE_PIXELS = 4;
/** It falls to nothing over this width at a patch's border. */
export const BORDER_MM = 8;
/** Beyond the smear, the heart's outline takes over within this distance. */
const BEYOND_SMEAR_MM = 3;
/** The aorta lacks this share of the arteries' motion. Its wall must still go with an artery that is as near as this. */
const AORTA_HELD = 0.6;
const OSTIUM_MM = { inner: 4, outer: 9 };
/** The lung's edge is blurred over about this distance. */
const LUNG_EDGE_MM = 3;
/** A vessel in focus ends within this radius, and stands this far above all round it, as a share of the contrast. */
const SHARP_VESSEL = { radiusMm: 2.5, relief: 0.35 };
/** Nearer than this to the middle of the patch lies the smeared artery itself. */
const OWN_MM = 5;

/** The heart moves, and so does whatever lies within `smearMm` of the middle. The chest wall does not. */
export function mobilityIn({ cornerMm, pixelMm, size, zMm }: Square, zone: ArteryZone, smearMm: number): Float32Array {
  const nodes = size / NODE_PIXELS + 1;
  const halfMm = (Math.min(...pixelMm) * size) / 2;
  const atNodes = new Float32Array(nodes * nodes);
  for (let j = 0, node = 0; j <= size; j += NODE_PIXELS) {
    for (let i = 0; i <= size; i += NODE_PIXELS, node++) {
      const offMm = Math.sqrt(((i - size / 2) * pixelMm[0]) ** 2 + ((j - size / 2) * pixelMm[1]) ** 2);
      if (offMm >= halfMm) continue;
      const [x, y] = [cornerMm[0] + i * pixelMm[0], cornerMm[1] + j * pixelMm[1]];
      const freedom = zone.freedomAt(x, y, zMm);
      const held = AORTA_HELD * zone.aortaAt(x, y, zMm) * (1 - taper(offMm, OSTIUM_MM.inner, OSTIUM_MM.outer));
      atNodes[node] =
        (1 - held) *
        taper(offMm, halfMm - BORDER_MM, halfMm) *
        Math.max(freedom, taper(offMm, smearMm, smearMm + BEYOND_SMEAR_MM));
    }
  }
  const mobility = new Float32Array(size * size);
  for (let j = 0, at = 0; j < size; j++) {
    const row = nodes * Math.floor(j / NODE_PIXELS);
    const down = (j % NODE_PIXELS) / NODE_PIXELS;
    for (let i = 0; i < size; i++) {
      mobility[at++] = bilinear(atNodes, row + ((i / NODE_PIXELS) | 0), nodes, (i % NODE_PIXELS) / NODE_PIXELS, down);
    }
  }
  return mobility;
}

/** Holds the pixels of a disc that are darker than `belowHu`. */
function holdDisc({ values, mobility }: Patch, size: number, at: number, radius: number, belowHu: number): void {
  for (let dj = -Math.floor(radius); dj <= radius; dj++) {
    const reach = Math.floor(Math.sqrt(radius * radius - dj * dj));
    for (let other = at + size * dj - reach; other <= at + size * dj + reach; other++) {
      if (values[other] < belowHu) mobility[other] = 0;
    }
  }
}

/** Holds the lung's edge still. It has twice an artery's contrast, and a motion that it lacks would draw streaks. */
export function holdLung(mobility: Float32Array, patch: Float32Array, { size, pixelMm }: Square): void {
  for (let at = size; at < patch.length - size; at++) {
    if (patch[at] >= LUNG_HU || Math.max(patch[at - 1], patch[at + 1], patch[at - size], patch[at + size]) < LUNG_HU)
      continue;
    holdDisc({ values: patch, mobility }, size, at, LUNG_EDGE_MM / pixelMm[0], FAT_HU);
  }
}

/** Holds each round, sharp vessel still, such as one of the lung beside the heart. */
export function holdSharpVessels(mobility: Float32Array, patch: Float32Array, square: Square, bloodHu: number): void {
  const { size } = square;
  const radius = SHARP_VESSEL.radiusMm / square.pixelMm[0];
  const ring = range(0, 2 * Math.PI - 0.1, Math.PI / 8).map(
    (angle) => Math.round(radius * Math.cos(angle)) + size * Math.round(radius * Math.sin(angle)),
  );
  const reliefHu = SHARP_VESSEL.relief * (bloodHu - FAT_HU);
  const standsOut = (at: number): boolean => ring.every((step) => patch[at] - patch[at + step] > reliefHu);
  for (let at = 0; at < patch.length; at++) {
    const value = patch[at];
    if (mobility[at] === 0 || value < FAT_HU + 1.5 * reliefHu || !(value - patch[at + ring[0]] > reliefHu)) continue;
    const isPeak = value >= Math.max(patch[at - 1], patch[at + 1], patch[at - size], patch[at + size]);
    if (!isPeak || !standsOut(at)) continue;
    const offMm = square.pixelMm[0] * Math.hypot((at % size) - size / 2, at / size - size / 2);
    if (offMm > OWN_MM) holdDisc({ values: patch, mobility }, size, at, radius, Infinity);
  }
}
