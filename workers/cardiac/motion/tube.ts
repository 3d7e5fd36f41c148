/** Finds and measures a tube in a picture that is in focus. */
import { cross, greatest, range } from 'd3-array';
import { moved, normalized, perpendiculars, subtract } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { clamp } from '../../../core/statistics';

/** A value at a place of the stack, as a share of the blood's contrast above fat. */
export type Picture = (x: number, y: number, z: number) => number;

export const STEP_MM = 1.5;
/** Beside a lumen, the darker of the values at these two distances is what lies round it. */
const [INNER_MM, OUTER_MM] = [2.4, 3.6];
const SPOKES = range(8).map((n) => [Math.cos((n * Math.PI) / 4), Math.sin((n * Math.PI) / 4)]);
/** Calcium is no better a lumen than blood is. */
export const BRIGHTEST = 1.1;
/** How much the mean of the ring round a lumen, and its second brightest side, count against its clarity. */
const CLARITY = { ring: 1.1, side: 0.27 };
/** The turns that one step may take, as tangents of their angles, and what each costs for its square. */
const TURNS = [
  { a: 0, b: 0 },
  ...SPOKES.map(([c, s], n) => (n % 2 ? { a: 0.55 * c, b: 0.55 * s } : { a: 0.25 * c, b: 0.25 * s })),
];
const TURN_COST = 0.25;
/** The cost of starting as far aside as is allowed. */
const ASIDE_COST = 0.25;
/** Fat is at most this much darker than usual, and a shadow counts down to this depth, where lung begins. */
const FAT_SPREAD = 0.06;
const DEEPEST_SHADOW = 0.4;
const BEAM = 6;
/** A climb to a lumen's middle takes careful steps where the picture is flat. */
const LEAST_CURVATURE = 0.15;
const MOST_CLIMB_MM = 0.7;

/** Shares of the blood's contrast above fat. */
export interface Lumen {
  point: Vec3;
  value: number;
  /** What lies round it, with its brighter sides counting more. */
  surround: number;
  /** How far it stands above that. An edge or a chamber has next to none. */
  relief: number;
  /** How well it is in focus. This also asks for a full core, and minds faint arms more than a branch. */
  clarity: number;
}

export function lumenAt(picture: Picture, point: Vec3, across: [Vec3, Vec3]): Lumen {
  const u = across[0];
  const v = across[1];
  const x = point[0];
  const y = point[1];
  const z = point[2];
  let sum = 0;
  let brightest = 0;
  let second = 0;
  let core = 0;
  for (let n = 0; n < SPOKES.length; n++) {
    const c = SPOKES[n][0];
    const s = SPOKES[n][1];
    const dx = c * u[0] + s * v[0];
    const dy = c * u[1] + s * v[1];
    const dz = c * u[2] + s * v[2];
    if (n % 2 === 0) core += picture(x + dx, y + dy, z + dz) / 4;
    const inner = picture(x + INNER_MM * dx, y + INNER_MM * dy, z + INNER_MM * dz);
    const side = Math.min(inner, picture(x + OUTER_MM * dx, y + OUTER_MM * dy, z + OUTER_MM * dz));
    // A shadow does not make a lumen clearer. It is a fault, as an arm of the smear is.
    sum += side > 0 ? side : Math.min(DEEPEST_SHADOW, Math.max(0, -side - FAT_SPREAD));
    second = Math.max(second, Math.min(brightest, side));
    brightest = Math.max(brightest, side);
  }
  const value = picture(x, y, z);
  // The brightest side may be a branch.
  const surround = (sum / SPOKES.length + second) / 2;
  const peak = Math.min(BRIGHTEST, value);
  const clarity = (peak + Math.min(1, core)) / 2 - (CLARITY.ring * sum) / SPOKES.length - CLARITY.side * second;
  return { point, value, surround, relief: peak - surround, clarity };
}

/** The lumen at the top of the slope that a point lies on, up to about a millimetre and a half away. */
function lumenNear(picture: Picture, point: Vec3, across: [Vec3, Vec3]): Lumen {
  let [x, y, z] = point;
  for (let round = 0; round < 2; round++) {
    for (const way of across) {
      const before = picture(x - way[0], y - way[1], z - way[2]);
      const after = picture(x + way[0], y + way[1], z + way[2]);
      const curvature = Math.max(LEAST_CURVATURE, 2 * picture(x, y, z) - before - after);
      const mm = clamp((after - before) / (2 * curvature), -MOST_CLIMB_MM, MOST_CLIMB_MM);
      x += mm * way[0];
      y += mm * way[1];
      z += mm * way[2];
    }
  }
  return lumenAt(picture, [x, y, z], across);
}

function discAround(centre: Vec3, [u, v]: [Vec3, Vec3], radiusMm: number, stepMm: number): [Vec3, number][] {
  const steps = range(-radiusMm, radiusMm + 1e-6, stepMm);
  return cross(steps, steps)
    .filter(([a, b]) => Math.hypot(a, b) <= radiusMm + stepMm / 2)
    .map(([a, b]) => [moved(moved(centre, u, a), v, b), Math.hypot(a, b) / radiusMm]);
}

export function headingAt(points: readonly Vec3[], n: number): Vec3 {
  return normalized(subtract(points[Math.min(points.length - 1, n + 2)], points[Math.max(0, n - 2)]));
}

/** From 0 for a line within the slice to 1 for one across it. */
export function steepnessOf(points: readonly Vec3[]): number {
  return Math.abs(normalized(subtract(points[points.length - 1], points[0]))[2]);
}

/** The clearest lumen that runs along `heading` through one of the places. */
export function clearestAmong(picture: Picture, places: Vec3[], heading: Vec3): Lumen {
  const across = perpendiculars(heading);
  const lumens = places.map((place) => lumenAt(picture, place, across));
  return greatest(lumens, ({ relief }) => relief) ?? lumens[0];
}

/** The lumen by each point of a line. */
export function lumensAlong(picture: Picture, points: readonly Vec3[]): Lumen[] {
  return points.map((point, n) => lumenNear(picture, point, perpendiculars(headingAt(points, n))));
}

/** A tube that has been traced as far as `point`. */
interface Way {
  before?: Way;
  point: Vec3;
  heading: Vec3;
  score: number;
}

/** The best of the ways that end in each cubic millimetre. */
function fittest(ways: Way[]): Way[] {
  const kept: Way[] = [];
  const sharesCell = (a: Vec3, b: Vec3): boolean => a.every((mm, axis) => Math.round(mm) === Math.round(b[axis]));
  for (const way of ways.sort((a, b) => b.score - a.score)) {
    if (!kept.some(({ point }) => sharesCell(point, way.point)) && kept.push(way) === BEAM) break;
  }
  return kept;
}

function addStepsFrom(before: Way, picture: Picture, ways: Way[]): void {
  const [u, v] = perpendiculars(before.heading);
  for (const { a, b } of TURNS) {
    const heading = normalized(moved(moved(before.heading, u, a), v, b));
    const point = moved(before.point, heading, STEP_MM);
    const score = before.score + lumenAt(picture, point, perpendiculars(heading)).relief - TURN_COST * (a * a + b * b);
    ways.push({ before, point, heading, score });
  }
}

/** The clearest tube of `count` points that starts within `asideMm` of `from`, by a beam search. */
export function traceTube(
  picture: Picture,
  from: Vec3,
  heading: Vec3,
  asideMm: number,
  count: number,
): { points: Vec3[]; score: number } {
  const across = perpendiculars(heading);
  let ways = discAround(from, across, asideMm, 1).map(([point, aside]): Way => ({
    before: undefined,
    point,
    heading,
    score: lumenAt(picture, point, across).relief - ASIDE_COST * aside ** 2,
  }));
  for (let step = 1; step < count; step++) {
    const beam = fittest(ways);
    ways = [];
    for (const way of beam) addStepsFrom(way, picture, ways);
  }
  const [best] = fittest(ways);
  const points: Vec3[] = [];
  for (let way: Way | undefined = best; way; way = way.before) points.unshift(way.point);
  return { points, score: best.score };
}
