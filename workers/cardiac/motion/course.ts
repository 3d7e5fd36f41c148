/** Finds the course of an artery down its groove, and about how it moved, by deciding on the whole of it at once. */
import { greatestIndex, leastIndex, pairs, range, sort, sum } from 'd3-array';
import { dot } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import { clamp } from '../../../core/statistics';
import type { AxialStack } from './axial-stack';
import { LAYER_MM, layersOf } from './beat';
import type { Beat } from './beat';
import { blurMmOf, focusOf, STILL, travelOf, turnBetween } from './half-scan';
import { apartMm } from './plane';
import type { Vec2 } from './plane';
import type { PossibleMotions } from './possible-motions';
import { underEveryMotion } from './sharpest';
import { SmearPaths } from './smear-paths';
import type { SmearPath } from './smear-paths';

const WINDOW_MM = 48;
/** One motion is taken to hold for about this many layers. */
const USUAL_LAYERS = 5;
/** The artery may begin above its groove, and end below it. */
const BEYOND_GROOVE_MM = 8;
// Costs are in the unit of a path's score, which is one layer of perfect artery.
/** Any place scores about this much in a layer, so a course ends where it does no better. */
const CHANCE = { shapes: 0.18, lumens: 0.15 };
const OFF_GROOVE = { freeMm: 9, cost: 0.0012 };
const OUTSIDE_COST = 0.05;
const IN_CHAMBER_COST = 0.1;
const TRAVEL_COST = 0.00005;
const WITHIN_BEAT = { freeMm: 2.5, gap: 0.06, change: 0.002, turn: 1.5 };
const ACROSS_BEATS = { freeMm: 3.5, gap: 0.035, change: 0.0013 };
/** Scanners that blend their heartbeats hide the boundaries. */
const UNSEEN_BOUNDARY_COST = 0.4;
/** Only the best paths of each storey are linked. */
const MOST_PATHS = 120;

export function inParts<Item>(items: Item[], count: number): Item[][] {
  const startOf = (part: number): number => Math.round((part * items.length) / count);
  return range(count).map((part) => items.slice(startOf(part), startOf(part + 1)));
}

/** A groove in the stack's coordinates, from its highest point to its lowest. */
function descentOf({ x, y, z }: AxialStack, groove: PatientPoint[]): Vec3[] {
  const line = groove.map((point): Vec3 => [dot(point, x.direction), dot(point, y.direction), dot(point, z.direction)]);
  const [highest = 0, lowest = 0] = [greatestIndex, leastIndex].map((find) => find(line, (point: Vec3) => point[2]));
  return line.slice(Math.min(highest, lowest), Math.max(highest, lowest) + 1);
}

/** Where a groove crosses the slices near `zMm`. Its upright parts count most. */
function crossingOf(groove: Vec3[], zMm: number): Vec2 {
  const weights = pairs(groove, (a, b) => (0.05 + Math.abs(b[2] - a[2])) / (1 + ((a[2] - zMm) / 4) ** 4));
  const [x, y] = [0, 1].map((axis) => sum(weights, (weight, n) => weight * groove[n][axis]) / sum(weights));
  return [x, y];
}

function placeCosts({ zone }: Beat, zMm: number, groove?: Vec3[]): (xMm: number, yMm: number) => number {
  if (!groove) return () => 0;
  const isInZone = zone.at(zMm);
  const nearby = groove.filter(([, , z]) => Math.abs(z - zMm) < 2 * BEYOND_GROOVE_MM);
  return (x, y) => {
    let squared = WINDOW_MM ** 2;
    for (const point of nearby)
      squared = Math.min(squared, (point[0] - x) ** 2 + (point[1] - y) ** 2 + (point[2] - zMm) ** 2);
    const offMm = Math.max(0, Math.sqrt(squared) - OFF_GROOVE.freeMm);
    const outsideMm = clamp(-zone.depthAt(x, y, zMm), 0, 20);
    return OFF_GROOVE.cost * offMm ** 2 + OUTSIDE_COST * outsideMm + (isInZone(x, y) ? 0 : IN_CHAMBER_COST);
  };
}

/** A path, and the best course that ends with it. */
interface Way {
  path: SmearPath;
  travel: Vec2;
  /** The middle of its first and of its last smear, and where the artery itself was. */
  ends: Vec2[];
  foci: Vec2[];
  blurMm: number;
  total: number;
  before?: Way;
}

function wayOf(path: SmearPath, chance: number): Way {
  const { points, motion, score } = path;
  const travel = travelOf(motion);
  const ends = [points[0], points[points.length - 1]].map(([x, y]): Vec2 => [x, y]);
  const total = score - points.length * (chance + TRAVEL_COST * (travel[0] ** 2 + travel[1] ** 2));
  return { path, travel, ends, foci: ends.map((end) => focusOf(end, motion)), blurMm: blurMmOf(motion), total };
}

function stepCost(below: Way, above: Way): number {
  const change = (below.travel[0] - above.travel[0]) ** 2 + (below.travel[1] - above.travel[1]) ** 2;
  const jumpMm = Math.max(0, apartMm(below.foci[1], above.foci[0]) - ACROSS_BEATS.freeMm);
  const across = ACROSS_BEATS.gap * jumpMm ** 2 + ACROSS_BEATS.change * change;
  if (below.path.beat !== above.path.beat) return across;
  const gapMm = Math.max(0, apartMm(below.ends[1], above.ends[0]) - WITHIN_BEAT.freeMm);
  const turn = below.blurMm * above.blurMm > 0 ? turnBetween(below.path.motion, above.path.motion) : 0;
  const within = WITHIN_BEAT.gap * gapMm ** 2 + WITHIN_BEAT.change * change + WITHIN_BEAT.turn * turn ** 2;
  return Math.min(within, across + UNSEEN_BOUNDARY_COST);
}

export interface Course {
  paths: SmearPath[];
  score: number;
  /** By how much that is more than the best course that stands still has. */
  advantage: number;
}

/** One path from each of some neighbouring storeys, from the feet up. */
function bestCourse(storeys: SmearPath[][], chance: number): Omit<Course, 'advantage'> {
  let [below, best]: [Way[], Way | undefined] = [[], undefined];
  for (const paths of storeys) {
    const ways = sort(
      paths.map((path) => wayOf(path, chance)),
      ({ total }) => -total,
    ).slice(0, MOST_PATHS);
    for (const way of ways) {
      let brought = 0;
      for (const other of below) {
        if (other.total <= brought) break;
        const offered = other.total - stepCost(other, way);
        if (offered > brought) [brought, way.before] = [offered, other];
      }
      way.total += brought;
    }
    below = sort(ways, ({ total }) => -total);
    if (below[0]?.total > (best?.total ?? 0)) best = below[0];
  }
  const paths: SmearPath[] = [];
  for (let way = best; way; way = way.before) paths.unshift(way.path);
  return { paths, score: best?.total ?? 0 };
}

/** With no groove, the whole of the beats' zone is searched. */
export function findCourse(beats: Beat[], line: PatientPoint[] | undefined, possibleAt: PossibleMotions): Course {
  const groove = line && descentOf(beats[0].stack, line);
  const { area } = beats[0].zone;
  const search = groove
    ? new SmearPaths(WINDOW_MM, WINDOW_MM)
    : new SmearPaths(16 * Math.ceil(area.width / 16), area.height);
  const isBeside = (layer: number): boolean =>
    !groove || groove.some(([, , z]) => Math.abs(z - layer * LAYER_MM) < BEYOND_GROOVE_MM);
  const storeys = beats.flatMap((beat) => {
    const all = layersOf(beat).filter(isBeside);
    return inParts(all, all.length && Math.max(1, Math.round(all.length / USUAL_LAYERS))).map((layers) => {
      const zMm = (LAYER_MM * (layers[0] + layers[layers.length - 1])) / 2;
      const [left, top] = groove
        ? crossingOf(groove, zMm).map((mm) => Math.round(mm - WINDOW_MM / 2))
        : [area.left, area.top];
      return search.through(beat, layers, { left, top }, placeCosts(beat, zMm, groove), possibleAt(beat, zMm));
    });
  });
  const rough = bestCourse(storeys, CHANCE.shapes);
  const tried = underEveryMotion(rough.paths, possibleAt);
  const { paths, score } = bestCourse(tried, CHANCE.lumens);
  const still = bestCourse(
    tried.map((all) => all.filter(({ motion }) => motion === STILL)),
    CHANCE.lumens,
  );
  return { paths, score, advantage: score - still.score };
}
