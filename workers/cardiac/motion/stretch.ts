import { range } from 'd3-array';
import { lerp } from '../../../core/geometry/vec3';
import { clamp } from '../../../core/statistics';
import type { Piece } from './autofocus';
import type { Beat } from './beat';
import { tiedToAorta } from './ostium';
import type { Station } from './undo-motion';

/** An artery within one heartbeat's slab. Its pieces follow each other, and share their start angle. */
export interface Stretch {
  beat: Beat;
  pieces: Piece[];
}

export function reversed({ beat, pieces }: Stretch): Stretch {
  return { beat, pieces: pieces.map((piece) => ({ ...piece, points: piece.points.toReversed() })).reverse() };
}

/** Stations are this many to a point, so that each slice has one near it. */
const SUBDIVISIONS = 2;

/** Places along a stretch, with a motion that changes evenly from the middle of one piece to that of the next. */
export function stationsOf({ beat, pieces }: Stretch): Station[] {
  const line = pieces.flatMap(({ points }, n) =>
    points.map((point, at) => ({ point, along: n + (at + 0.5) / points.length - 0.5 })),
  );
  const stations = range(SUBDIVISIONS * (line.length - 1) + 1).map((step): Station => {
    const [from, to] = [Math.floor, Math.ceil].map((round) => line[round(step / SUBDIVISIONS)]);
    const share = (step % SUBDIVISIONS) / SUBDIVISIONS;
    const [x, y, zMm] = lerp(from.point, to.point, share);
    const along = clamp(from.along + share * (to.along - from.along), 0, pieces.length - 1);
    const [one, next] = [Math.floor, Math.ceil].map((round) => pieces[round(along)].motion);
    const between = (key: 'crescentMm' | 'starMm'): number => one[key] + (along % 1) * (next[key] - one[key]);
    const motion = { startAngle: one.startAngle, crescentMm: between('crescentMm'), starMm: between('starMm') };
    return { beat, place: [x, y], zMm, motion, movesLung: pieces[Math.round(along)].movesLung };
  });
  return tiedToAorta(stations);
}
