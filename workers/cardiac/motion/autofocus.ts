import { least, pairs, sum } from 'd3-array';
import type { Vec3 } from '../../../core/geometry/vec3';
import { mean } from '../../../core/statistics';
import type { Beat } from './beat';
import { Block } from './block';
import { startedLater, STILL, travelMmOf, travelOf } from './half-scan';
import type { Motion } from './half-scan';
import { lumensAlong, steepnessOf } from './tube';

/** About a centimetre of artery, which is taken to move as one. Its points are the middles of its smears. */
export interface Piece {
  points: Vec3[];
  motion: Motion;
  movesLung: boolean;
  block: Block;
}

/** What a perfectly clear lumen is worth, and what a millimetre of edge costs. */
const LUMEN_WORTH = 25;
const ROUGHNESS_COST = 0.35;
/** The lung's edge usually moves with the heart, so it is held still only if that looks clearly better. */
const STILL_LUNG_COST = 0.7;
const FLAT_TRUST = 0.15;
const MOST_TRAVEL_MM = 32;
const STEPS = { crescentMm: 1.6, starMm: 3.6, startAngle: 0.12 };
const FINEST_SCALE = 0.25;
const MOST_ROUNDS = 12;
/** Motion changes smoothly along an artery. This is the cost of a millimetre's change between two pieces, squared. */
const CHANGE_COST = 0.03;
/** Of two motions that focus alike, the lesser wins. */
const TRAVEL_COST = 0.002;

export function pieceOf(beat: Beat, points: Vec3[], motion: Motion, movesLung: boolean): Piece {
  return { points, motion, movesLung, block: new Block(beat, points, { motion, movesLung }) };
}

function changeCost(one: Motion, other: Motion): number {
  const [a, b] = [travelOf(one), travelOf(other)];
  return CHANGE_COST * ((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
}

function costOf({ block, points }: Piece, motion: Motion): number {
  const travelMm = travelMmOf(motion);
  if (travelMm > MOST_TRAVEL_MM) return Infinity;
  const picture = block.pictureUnder(motion);
  const look =
    ROUGHNESS_COST * block.roughness() - LUMEN_WORTH * mean(lumensAlong(picture, points).map(({ clarity }) => clarity));
  // Motion only displaces an artery that runs within the slice, so its look tells little, and its neighbours more.
  return (FLAT_TRUST + (1 - FLAT_TRUST) * steepnessOf(points)) * look + TRAVEL_COST * travelMm ** 2;
}

export interface Freedom {
  /** Whether the start angle may change. */
  turns: boolean;
  /** The motion of the artery just before the first piece. */
  before?: Motion;
  /** How much a change from it counts, where 1 is as within a heartbeat. */
  trust?: number;
}

/** The same piece, had the half turn begun `angle` later. Its smear's middle moves with that. */
function turned(piece: Piece, angle: number): Piece {
  const { place, motion } = startedLater([0, 0], piece.motion, angle);
  return { ...piece, motion, points: piece.points.map(([x, y, z]): Vec3 => [x + place[0], y + place[1], z]) };
}

/** Gives pieces that follow each other the motions that focus them best, with one start angle for all. */
export function focused(given: Piece[], { turns, before, trust = 1 }: Freedom): Piece[] {
  let pieces = given;
  let costs = pieces.map((piece) => costOf(piece, piece.motion));
  const totalOf = (all: Piece[], own: number[]): number =>
    sum(own) +
    sum(pairs(all, (one, next) => changeCost(one.motion, next.motion))) +
    (before ? trust * changeCost(before, all[0].motion) : 0);
  const take = (tried: Piece[]): boolean => {
    const own = tried.map((piece, n) => (piece === pieces[n] ? costs[n] : costOf(piece, piece.motion)));
    if (!(totalOf(tried, own) < totalOf(pieces, costs))) return false;
    [pieces, costs] = [tried, own];
    return true;
  };
  const nudged =
    (key: 'crescentMm' | 'starMm', which?: number) =>
    (way: number): Piece[] =>
      pieces.map((piece, n) =>
        (which ?? n) === n
          ? { ...piece, motion: { ...piece.motion, [key]: piece.motion[key] + way * STEPS[key] } }
          : piece,
      );
  const moves = [
    ...(turns ? [(way: number) => pieces.map((piece) => turned(piece, way * STEPS.startAngle))] : []),
    ...(['crescentMm', 'starMm'] as const).flatMap((key) => [
      ...(pieces.length > 1 && key === 'starMm' ? [nudged(key)] : []),
      ...pieces.map((_, n) => nudged(key, n)),
    ]),
  ];
  // Each move keeps its own step, which is halved when neither way helps.
  const scales = moves.map(() => 1);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    moves.forEach((move, n) => {
      if (Math.abs(scales[n]) < FINEST_SCALE || take(move(scales[n]))) return;
      scales[n] *= take(move(-scales[n])) ? -1 : 0.5;
    });
  }
  return pieces;
}

/** How much better a piece looks once its motion is undone. */
export function sharpeningOf(piece: Piece): number {
  return costOf(piece, STILL) - costOf(piece, piece.motion);
}

/** The lung's edge may move with the artery, or lie still against the ribs. The piece in the better of the two. */
export function withLungSettled(piece: Piece): Piece {
  if (!piece.block.hasLung) return piece;
  const both = [piece, pieceOf(piece.block.beat, piece.points, piece.motion, !piece.movesLung)];
  return least(both, (one) => costOf(one, one.motion) + (one.movesLung ? 0 : STILL_LUNG_COST)) ?? piece;
}
