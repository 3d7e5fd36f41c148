/** Where links are looked for, and how hard. */
import { least, minIndex, sum } from 'd3-array';
import { distance } from '../../../core/geometry/vec3';
import { near, probability } from '../../../core/statistics';
import type { MinimalPaths } from '../../vessels/paths/minimal-paths';
import type { RidgeField } from '../../vessels/paths/ridge-field';
import { LEAST_EFFORT, linksFrom } from '../../vessels/tracking/links';
import type { Link, LinkSearch } from '../../vessels/tracking/links';
import type { Node, Piece, Pieces } from '../../vessels/tracking/pieces';
import type { Heart } from '../anatomy/heart';
import { GROOVE_REACH_MM, mainCoursesOf, placeOn } from './place';
import type { Course } from './place';

/** The points that a search may visit: around the end of a long, plain artery, and up a groove from one. */
const MOST_EFFORT = { around: 5000, upGroove: 180_000 };
/** A piece that passes this near a sinus's wall may leave the aorta there. */
const BESIDE_AORTA_MM = 12;

/** From 0 to 1: how surely the nodes are a sizeable artery, which cannot just begin or end. */
const worthOf = (nodes: readonly Node[]): number =>
  Math.min(1, sum(nodes, ({ score, level }) => probability(score) * level) / 20);

const isLikely = ({ to }: Link): boolean => !to || to.score > 1;

export function searchAround(node: Node): LinkSearch {
  return {
    effort: LEAST_EFFORT + MOST_EFFORT.around * worthOf(near(node.piece, node.index, 30)) ** 2,
    isAnswer: (link) => link.lengthMm < 6 && isLikely(link),
  };
}

/** The node at which a piece comes nearest to the aortic root, if that is near and is not at an end. */
function passingAorta(piece: Piece, { root }: Heart): Node[] {
  const distances = piece.map(({ centre }) => distance(centre, root.centre) - root.radiusMm);
  const nearest = minIndex(distances);
  return distances[nearest] < BESIDE_AORTA_MM && nearest > 3 && nearest < piece.length - 4 ? [piece[nearest]] : [];
}

/** A groove, and for each point of the field how far along it that lies, and what a path pays for lying off it. */
interface Lane {
  course: Course;
  cellAt: (offset: number) => { toll: number; arcMm: number };
}

function laneOf(course: Course, field: RidgeField): Lane {
  const cells = new Map<number, ReturnType<Lane['cellAt']>>();
  const cellAt = (offset: number): ReturnType<Lane['cellAt']> => {
    const middle = field.middleOfBlock(offset);
    let cell = cells.get(middle);
    if (cell) return cell;
    const place = field.placeOf(middle);
    const { offMm, arcMm } = placeOn(course, place);
    const share = offMm / (GROOVE_REACH_MM + 2);
    cells.set(middle, (cell = { toll: share > 1 ? Infinity : 1 + 8 * share ** 2, arcMm }));
    return cell;
  };
  return { course, cellAt };
}

/**
 * An artery in a groove is fed from further up that groove, however long the smear or the occlusion between. So a
 * search from its uppermost node that keeps to the groove, and goes only upstream, can afford to go far.
 */
function searchUp({ course, cellAt }: Lane, piece: Piece): [Node, LinkSearch][] {
  const inGroove = piece
    .map((node) => ({ node, ...placeOn(course, node.centre) }))
    .filter(({ offMm }) => offMm < GROOVE_REACH_MM);
  const top = least(inGroove, ({ arcMm }) => arcMm);
  const worth = worthOf(inGroove.map(({ node }) => node));
  if (!top || worth < 0.2) return [];
  const tollAt = (offset: number): number => {
    const { toll, arcMm } = cellAt(offset);
    return arcMm > top.arcMm + 5 ? Infinity : toll;
  };
  const isAnswer = (link: Link): boolean =>
    isLikely(link) && (!link.to || link.to.piece.some(({ centre }) => placeOn(course, centre).arcMm < top.arcMm - 8));
  return [[top.node, { effort: MOST_EFFORT.upGroove * worth ** 2, tollAt, isAnswer, mayBorrow: true }]];
}

/** Links from both ends of each likely piece, from where it passes the aorta, and up each groove that it lies in. */
export function linksBetween(pieces: Pieces, paths: MinimalPaths, heart?: Heart): Link[] {
  const lanes = heart ? mainCoursesOf(heart).map((course) => laneOf(course, pieces.field)) : [];
  return pieces.all.flatMap((piece) => {
    if (piece[0].isUnlikely) return [];
    const starts = [piece[0], piece[piece.length - 1], ...(heart ? passingAorta(piece, heart) : [])];
    return [
      ...starts.map((node): [Node, LinkSearch] => [node, searchAround(node)]),
      ...lanes.flatMap((lane) => searchUp(lane, piece)),
    ].flatMap(([node, search]) => linksFrom(node, search, pieces, paths));
  });
}
