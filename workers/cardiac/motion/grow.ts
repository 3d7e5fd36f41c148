/**
 * Follows an artery on from where it is in focus: round its bends, within the slice, and into the next heartbeat. Each
 * piece is sought in a picture that has the motion of the last one undone, and then gets a motion of its own.
 */
import { greatest, range, sort } from 'd3-array';
import { moved } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { focused, pieceOf, sharpeningOf, withLungSettled } from './autofocus';
import type { Piece } from './autofocus';
import { holds } from './beat';
import type { Beat } from './beat';
import { Block } from './block';
import { evidenceOf } from './evidence';
import { blurMmOf, motionOf, travelMmOf, travelOf } from './half-scan';
import type { Motion } from './half-scan';
import type { Stretch } from './stretch';
import { headingAt, lumensAlong, steepnessOf, STEP_MM, traceTube } from './tube';
import { carriesOn, LEAST_BLUR_MM, spoilsArtery } from './verdicts';

export const PIECE_POINTS = 6;
const LEAST_POINTS = 3;
const MOST_PIECES = 16;
/** A stenosis may hide the artery for this many pieces. */
const MOST_UNSEEN = 1;
/** How far the artery may bend away from straight on within a piece, and how far it may jump between heartbeats. */
const ASIDE_MM = { bending: 3, jumping: 5 };
/** Two lines this near each other are one artery. */
const SAME_ARTERY_MM = 3.5;
const START_ANGLES = range(12).map((n) => (n * Math.PI) / 12);
/** Another heartbeat's crescent is sought this far to each side of the last one's, as a share of its travel. */
const CRESCENT_SHARES = [-0.35, 0, 0.35];
const REFINED_GUESSES = 3;
/** How much the last heartbeat's motion counts in the next, where 1 is as within a heartbeat. */
const TRUST_ACROSS_BEATS = 0.25;

/** Where an artery goes on from a stretch. */
export interface End {
  point: Vec3;
  heading: Vec3;
  motion: Motion;
  movesLung: boolean;
}

export function endOf({ points, motion, movesLung }: Piece): End {
  const heading = headingAt(points, points.length - 1);
  return { point: moved(points[points.length - 1], heading, STEP_MM), heading, motion, movesLung };
}

function withinBeat(beat: Beat, points: Vec3[]): Vec3[] {
  const leaves = points.findIndex(([, , z]) => !holds(beat, z));
  return leaves < 0 ? points : points.slice(0, leaves);
}

function blockAhead(beat: Beat, { point, heading, motion, movesLung }: End, spareMm: number): Block {
  return new Block(beat, [point, moved(point, heading, STEP_MM * PIECE_POINTS)], { motion, movesLung, spareMm });
}

/** A trace looks one step beyond its piece, so that the piece ends heading the right way. */
function tracedIn(block: Block, beat: Beat, end: End, asideMm: number): { points: Vec3[]; score: number } {
  const { points, score } = traceTube(
    block.pictureUnder(end.motion),
    end.point,
    end.heading,
    asideMm,
    PIECE_POINTS + 1,
  );
  return { points: withinBeat(beat, points.slice(0, -1)), score };
}

export function centred(piece: Piece): Piece {
  const { block, motion, points } = piece;
  return { ...piece, points: lumensAlong(block.pictureUnder(motion), points).map(({ point }) => point) };
}

/** The stretch, with as much of the artery after its last piece as its heartbeat shows. */
export function extended({ beat, pieces: given }: Stretch, isTaken: (point: Vec3) => boolean): Stretch {
  const pieces = [...given];
  let seen = pieces.length;
  while (pieces.length < MOST_PIECES && pieces.length - seen <= MOST_UNSEEN) {
    const end = endOf(pieces[pieces.length - 1]);
    if (!holds(beat, end.point[2]) || blurMmOf(end.motion) < LEAST_BLUR_MM) break;
    const { points } = tracedIn(blockAhead(beat, end, ASIDE_MM.bending), beat, end, 1);
    const last = pieces[pieces.length - 1];
    if (points.length > 0 && pieces.slice(0, -1).some((piece) => isNear(piece, points[points.length - 1]))) break;
    // A gap before the slab's end, or before the next stretch, would stay smeared and look like a stenosis.
    const meeting = points.findIndex(isTaken);
    if (meeting >= 0 || points.length < LEAST_POINTS) {
      const rest = meeting >= 0 ? points.slice(0, meeting + 1) : points;
      pieces[pieces.length - 1] = { ...last, points: [...last.points, ...rest] };
      if (meeting >= 0) seen = pieces.length;
      break;
    }
    const guess = withLungSettled(pieceOf(beat, points, end.motion, end.movesLung));
    const [piece] = focused([guess], { turns: false, before: end.motion });
    const evidence = evidenceOf([piece]);
    if (spoilsArtery(evidence)) {
      // It has left the moving part. A last piece at rest keeps its neighbour's motion off it.
      const atRest = { ...piece, motion: { ...piece.motion, crescentMm: 0, starMm: 0 } };
      return { beat, pieces: seen === pieces.length ? [...pieces, atRest] : pieces.slice(0, seen) };
    }
    const isSeen = carriesOn(evidence, steepnessOf(points));
    pieces.push(isSeen ? centred(piece) : guess);
    if (isSeen) seen = pieces.length;
  }
  return { beat, pieces: pieces.slice(0, seen) };
}

export function isNear({ points }: Pick<Piece, 'points'>, [x, y, z]: Vec3): boolean {
  return points.some((point) => (point[0] - x) ** 2 + (point[1] - y) ** 2 + (point[2] - z) ** 2 < SAME_ARTERY_MM ** 2);
}

/** The first piece of an artery in another heartbeat, where it moves much as before but has its own start angle. */
export function resumed(beat: Beat, end: End, knownStart?: number): Piece | undefined {
  const block = blockAhead(beat, end, ASIDE_MM.jumping);
  const guesses = (knownStart === undefined ? START_ANGLES : [knownStart]).flatMap((startAngle) => {
    const same = motionOf(startAngle, travelOf(end.motion));
    const tried = CRESCENT_SHARES.map((share) => {
      const motion = { ...same, crescentMm: same.crescentMm + share * travelMmOf(same) };
      return { motion, ...tracedIn(block, beat, { ...end, motion }, ASIDE_MM.jumping) };
    });
    return greatest(tried, ({ score }) => score) ?? [];
  });
  const refined = sort(guesses, ({ score }) => -score)
    .filter(({ points }) => points.length >= LEAST_POINTS)
    .slice(0, REFINED_GUESSES)
    .flatMap(({ points, motion }) =>
      focused([withLungSettled(pieceOf(beat, points, motion, end.movesLung))], {
        turns: knownStart === undefined,
        before: end.motion,
        trust: TRUST_ACROSS_BEATS,
      }),
    );
  const best = greatest(refined, sharpeningOf);
  return best && centred(best);
}
