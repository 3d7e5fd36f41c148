import { dot, moved } from '../../../core/geometry/vec3';
import { reachOf, toScanned } from '../../../core/vessels/joins';
import type { Join } from '../../../core/vessels/joins';
import { indexAt, placeOf, stackPoint, storedAt } from './axial-stack';
import type { AxialStack } from './axial-stack';
import type { Beat } from './beat';
import { shiftInto } from './local-shift';
import { apartMm } from './plane';
import type { Vec2 } from './plane';
import { RoundVessels } from './round-vessels';
import { SliceChange } from './slice-change';

/** A vessel must be clear on both sides of a boundary, and lie this near to where the shift says. */
const MATCH_MM = 2.5;
/** A smaller step does no harm. A greater one may be two vessels, and closing it would move each too far. */
const SHIFT_MM = { least: 0.7, most: 5 };
/** Each side leans over to meet the other, by one in three, and over at least this length. */
const RAMP = { perMm: 1.5, leastMm: 2 };

function joinOf(below: Beat, above: Beat, place: Vec2, shift: Vec2): Join {
  const { stack } = above;
  const { z } = stack;
  const shiftMm = Math.hypot(...shift);
  const rampIn = ({ from, to }: Beat): number =>
    z.spacingMm / 2 + Math.min(((to - from) >> 1) * z.spacingMm, Math.max(RAMP.leastMm, RAMP.perMm * shiftMm));
  return {
    position: stackPoint(stack, ...place, placeOf(z, above.from - 0.5)),
    shift: stackPoint(stack, ...shift, 0),
    shiftMm,
    normal: z.direction,
    rampMm: [rampIn(below), rampIn(above)],
  };
}

/** The vessels that jump on passing from one slab into the next. */
export function findStairSteps(beats: Beat[]): Join[] {
  const vessels = new RoundVessels(beats[0].zone.area);
  return beats.slice(1).flatMap((above, n) => {
    const [below, { stack, from: k }] = [beats[n], above];
    const arrivals = vessels.in(above, k);
    return vessels.in(below, k - 1).flatMap((place): Join[] => {
      if (!arrivals.some((arrival) => apartMm(arrival, place) < SHIFT_MM.most + MATCH_MM)) return [];
      const shift = shiftInto(stack, k, place);
      if (!shift) return [];
      const along = (share: number): Vec2 => [place[0] + share * shift[0], place[1] + share * shift[1]];
      const shiftMm = Math.hypot(...shift);
      const isMatched = arrivals.some((arrival) => apartMm(arrival, along(1)) < MATCH_MM);
      return isMatched && shiftMm > SHIFT_MM.least && shiftMm < SHIFT_MM.most
        ? [joinOf(below, above, along(0.5), shift)]
        : [];
    });
  });
}

/** Catmull-Rom, since linear interpolation would dim a thin lumen. */
function cubic(a: number, b: number, c: number, d: number, t: number): number {
  return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

function valueAt({ voxels, first, x, y, z }: AxialStack, i: number, j: number, k: number): number {
  const left = Math.floor(i);
  const top = Math.floor(j);
  const a = storedAt(x, left - 1);
  const b = storedAt(x, left);
  const c = storedAt(x, left + 1);
  const d = storedAt(x, left + 2);
  const row = (down: number): number => {
    const at = first + k * z.stride + storedAt(y, top + down);
    return cubic(voxels[at + a], voxels[at + b], voxels[at + c], voxels[at + d], i - left);
  };
  return cubic(row(-1), row(0), row(1), row(2), j - top);
}

/** Closes the steps in place. Only a few millimetres round each are moved, and by at most half its shift. */
export function joinSlabs(joins: Join[], stack: AxialStack, floorHu = -Infinity): void {
  const { x, y, z } = stack;
  const change = new SliceChange(stack);
  for (let k = 0; k < z.count; k++) {
    const zMm = placeOf(z, k);
    const active = joins.filter(({ position, rampMm }) => {
      const aboveMm = zMm - dot(position, z.direction);
      return aboveMm > -rampMm[0] && aboveMm < rampMm[1];
    });
    const back = toScanned(active);
    for (const join of active) {
      const [xMm, yMm, reachMm] = [dot(join.position, x.direction), dot(join.position, y.direction), reachOf(join)];
      for (let j = Math.ceil(indexAt(y, yMm - reachMm)); placeOf(y, j) < yMm + reachMm; j++) {
        const row = stackPoint(stack, 0, placeOf(y, j), zMm);
        const halfMm = Math.sqrt(Math.max(0, reachMm ** 2 - (placeOf(y, j) - yMm) ** 2));
        for (let i = Math.ceil(indexAt(x, xMm - halfMm)); placeOf(x, i) < xMm + halfMm; i++) {
          const here = moved(row, x.direction, placeOf(x, i));
          const from = back(here);
          if (from === here) continue;
          const value = valueAt(stack, indexAt(x, dot(from, x.direction)), indexAt(y, dot(from, y.direction)), k);
          const now = stack.voxels[stack.first + k * z.stride + storedAt(x, i) + storedAt(y, j)];
          change.add(i, j, Math.max(floorHu, value) - now, 1);
        }
      }
    }
    change.applyTo(k);
  }
}
