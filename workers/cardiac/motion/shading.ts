/**
 * A strong edge that moves, such as the lung's, casts a broad streak for centimetres. No patch round an artery holds
 * its cause, so it outlasts the refocusing, and makes the lumen and the fat beside it lighter or darker alike.
 */
import { range } from 'd3-array';
import { spoke } from '../../../core/geometry/directions';
import { moved, perpendiculars } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { median, near, quantile, taper } from '../../../core/statistics';
import { indexAt, placeOf, stackSampler } from './axial-stack';
import type { AxialStack } from './axial-stack';
import { FAT_HU } from './beat';
import type { Beat } from './beat';
import { focusOf } from './half-scan';
import { SliceChange } from './slice-change';
import { headingAt, lumensAlong } from './tube';
import type { Picture } from './tube';
import type { Station } from './undo-motion';

/** Fat is sought at these distances from the lumen's middle, and taken to fill at least this share of the way round. */
const FAT_RING = { mm: [3.2, 4.2], share: 0.3 };
const ANGLES = range(0, 2 * Math.PI - 0.1, Math.PI / 6);
/** Fat differs by this much between patients. */
const TOLERANCE_HU = 12;
/** The shade is the median over this many stations to each side, which sees past a plaque. */
const STATIONS_ASIDE = 5;
/** Blur and fading leave a healthy lumen at about this share of the aorta's contrast. */
const USUAL_LUMEN = 0.92;
const LEVELLED_MM = { inner: 4, outer: 9 };

interface Shade {
  beat: Beat;
  point: Vec3;
  hu: number;
}

/** Only what moves the lumen from the blood's value and the fat from its own, in the same direction, is shade. */
function shadesAlong(stations: Station[], stack: AxialStack): Shade[] {
  const { beat } = stations[0];
  const contrastHu = beat.bloodHu - FAT_HU;
  const sample = stackSampler(stack, beat);
  const picture: Picture = (x, y, z) => (sample(x, y, z) - FAT_HU) / contrastHu;
  const points = stations.map(({ place, motion, zMm }): Vec3 => [...focusOf(place, motion), zMm]);
  const lumens = lumensAlong(picture, points);
  const fats = lumens.map(({ point }, n) => {
    const [u, v] = perpendiculars(headingAt(points, n));
    const sides = ANGLES.map((angle) => spoke(u, v, angle)).map(
      (way) => (picture(...moved(point, way, FAT_RING.mm[0])) + picture(...moved(point, way, FAT_RING.mm[1]))) / 2,
    );
    return quantile(sides, FAT_RING.share);
  });
  return points.map((point, n) => {
    const offFat = contrastHu * median(near(fats, n, STATIONS_ASIDE));
    const offBlood = contrastHu * (median(near(lumens, n, STATIONS_ASIDE).map(({ value }) => value)) - USUAL_LUMEN);
    const hu = Math.sign(offFat) * Math.max(0, Math.min(Math.abs(offFat) - TOLERANCE_HU, Math.sign(offFat) * offBlood));
    return { beat, point, hu };
  });
}

/** Levels the shade round arteries that are in focus in `stack`. Clipping leaves no fat to go by. */
export function removeShading(arteries: Station[][], stack: AxialStack): void {
  const shades = arteries
    .filter(([{ beat }]) => beat.clippedBelow === undefined)
    .flatMap((stations) => shadesAlong(stations, stack).filter((_, n) => n % STATIONS_ASIDE === 0));
  const { x, y, z } = stack;
  const { inner, outer } = LEVELLED_MM;
  const change = new SliceChange(stack);
  for (let k = 0; k < z.count; k++) {
    const offMm = ({ point }: Shade): number => Math.abs(point[2] - placeOf(z, k));
    const inReach = shades.filter((shade) => k >= shade.beat.from && k < shade.beat.to && offMm(shade) < outer);
    if (inReach.every(({ hu }) => hu === 0)) continue;
    for (const shade of inReach) {
      const [{ point, hu }, aboveMm] = [shade, offMm(shade)];
      const reachMm = Math.sqrt(outer ** 2 - aboveMm ** 2);
      for (let j = Math.ceil(indexAt(y, point[1] - reachMm)); placeOf(y, j) < point[1] + reachMm; j++) {
        for (let i = Math.ceil(indexAt(x, point[0] - reachMm)); placeOf(x, i) < point[0] + reachMm; i++) {
          const squared = (placeOf(x, i) - point[0]) ** 2 + (placeOf(y, j) - point[1]) ** 2 + aboveMm ** 2;
          const share = taper(Math.sqrt(squared), inner, outer);
          if (share > 0) change.add(i, j, -hu * share, share / (4 + squared) ** 2);
        }
      }
    }
    change.applyTo(k);
  }
}
