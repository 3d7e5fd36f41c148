import { least } from 'd3-array';
import { eased, evenlySpaced, lengthOf } from '../../../core/geometry/polyline';
import { distance, moved, normalized, subtract } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import { clamp, mean, near } from '../../../core/statistics';
import type { MinimalPaths } from '../paths/minimal-paths';
import { bloodContrast } from './intensity-model';
import type { Node, Piece, Pieces } from './pieces';
import { STEP_MM } from './pose';

/** A minimal path from one piece to another, or to the blood pool that feeds the tree. Blood may flow either way. */
export interface Link {
  from: Node;
  /** Absent for the pool. */
  to?: Node;
  /** From the centre of `from` to that of `to`. */
  points: PatientPoint[];
  lengthMm: number;
  /** The field along it. */
  meanCost: number;
  /** The mean score of the pieces that it passes through, with 0 for open ground. */
  meanScore: number;
  meanHeight: number;
  leastHeight: number;
  meanBrightness: number;
  leastBrightness: number;
}

export interface LinkSearch {
  /** The most points that it may visit. */
  effort: number;
  /** Multiplies a point's cost. Infinity bars the way. */
  tollAt?: (offset: number) => number;
  /** Whether a link may run along other pieces, which would not search as far themselves. */
  mayBorrow?: boolean;
  /** Whether a link is what was looked for. The search then goes on for only as long again, to find its rivals. */
  isAnswer: (link: Link) => boolean;
}

/** Running along another piece is no way across a gap, so it costs as much as a faint stretch does. */
const COST_IN_A_PIECE = 10;
/** The points that any search may visit. */
export const LEAST_EFFORT = 500;
/** The points that it takes to cross another piece. */
const MOST_BORROWED = 7;
/** A search may leave its own piece this far from where it starts, and further in a wide one. */
const OWN_MM = 3;
/** A run may go out by an artery, round by a vein and back by another. So far along, its piece counts as another. */
const LOOP_MM = 40;

/** The node at which a path that has just entered a lumen is heading. */
function nodeAhead(points: readonly PatientPoint[], entered: Node): Node {
  const last = points[points.length - 1];
  const heading = normalized(subtract(last, points[Math.max(0, points.length - 5)]));
  const aim = moved(last, heading, entered.radiusMm / 2);
  return least(near(entered.piece, entered.index, 8), ({ centre }) => distance(centre, aim)) ?? entered;
}

/** The minimal paths from `from` to each likely piece, and to the pool, that the search reaches. */
export function linksFrom(from: Node, search: LinkSearch, pieces: Pieces, paths: MinimalPaths): Link[] {
  const { field, isInPool } = pieces;
  const { model } = field;
  const { tollAt, isAnswer } = search;
  const links: Link[] = [];
  let [visits, effort] = [0, search.effort];
  const met = new Set<Piece | undefined>();
  const isBorrowed = (offset: number): boolean => {
    const node = pieces.nodeAt(offset);
    return node !== undefined && node.piece !== from.piece && !node.isUnlikely;
  };
  const add = (offset: number, entered?: Node): void => {
    met.add(entered?.piece);
    const path = paths.pathTo(offset);
    // A way that runs along a third vessel is that vessel's to offer.
    if (!search.mayBorrow && path.slice(0, -1).filter(isBorrowed).length > MOST_BORROWED) return;
    const line = [from.centre, ...path.slice(1).map((at) => field.placeOf(at))];
    const to = entered && nodeAhead(line, entered);
    const points = eased(to ? [...line, to.centre] : line, 2);
    const heights = path.map((at) => field.heightAt(at));
    // The lattice is too coarse to show the two walls between vessels that only touch.
    const brightnesses = model.probe
      .at(evenlySpaced(points, STEP_MM / 2))
      .map((value) => clamp((value - model.background) / bloodContrast(model), 0, 1));
    const link = {
      from,
      to,
      points,
      lengthMm: lengthOf(points),
      meanCost: mean(path.map((at) => field.costAt(at))),
      meanScore: mean(path.map((at) => Math.min(0, pieces.nodeAt(at)?.score ?? 0))),
      meanHeight: mean(heights),
      leastHeight: Math.min(...heights),
      meanBrightness: mean(brightnesses),
      leastBrightness: Math.min(...brightnesses),
    };
    links.push(link);
    if (isAnswer(link)) effort = Math.min(effort, 2 * visits + LEAST_EFFORT);
  };
  const start = field.offsetOf(from.centre);
  if (start < 0) return links;

  paths.search(start, (offset) => {
    if (visits++ > effort) return undefined;
    if (isInPool(offset)) {
      if (!met.has(undefined)) add(offset);
      return Infinity;
    }
    const toll = tollAt?.(offset) ?? 1;
    if (toll === Infinity) return toll;
    const [node, cost] = [pieces.nodeAt(offset), toll * field.costAt(offset)];
    if (!node || node.isUnlikely) return cost;
    const alongMm = node.piece === from.piece ? STEP_MM * Math.abs(node.index - from.index) : Infinity;
    if (alongMm < LOOP_MM) return alongMm < OWN_MM + 2 * node.radiusMm ? cost : Infinity;
    if (!met.has(node.piece)) add(offset, node);
    return Math.max(COST_IN_A_PIECE, cost);
  });
  return links;
}
