import { nearestOnLine } from '../geometry/polyline';
import type { Nearest, Tube } from '../geometry/polyline';
import { distance } from '../geometry/vec3';
import type { PatientPoint } from '../geometry/vec3';

export interface NearestOnTubes extends Nearest {
  /** Its place in the list. */
  tube: number;
}

/** Lines are searched in pieces of this many segments, most of which a single distance rules out. */
const PIECE_SEGMENTS = 24;

/** A search for the nearest place on any of `tubes`. With none, the distance is infinite. */
export function nearestOnTubes(tubes: readonly Pick<Tube, 'points'>[]): (target: PatientPoint) => NearestOnTubes {
  const pieces = tubes.flatMap(({ points: all }, tube) =>
    Array.from({ length: Math.max(1, Math.ceil((all.length - 1) / PIECE_SEGMENTS)) }, (_, n) => {
      const first = n * PIECE_SEGMENTS;
      const points = all.slice(first, first + PIECE_SEGMENTS + 1);
      const centre = points[points.length >> 1];
      return { tube, first, points, centre, reachMm: Math.max(...points.map((point) => distance(point, centre))) };
    }),
  );
  return (target) => {
    const boundMm = pieces.reduce((least, { centre }) => Math.min(least, distance(centre, target)), Infinity);
    let best: NearestOnTubes = { tube: -1, segment: 0, fraction: 0, distanceMm: Infinity };
    for (const { tube, first, points, centre, reachMm } of pieces) {
      if (distance(centre, target) - reachMm > Math.min(boundMm, best.distanceMm)) continue;
      const nearest = nearestOnLine(points, target);
      if (nearest.distanceMm < best.distanceMm) best = { ...nearest, tube, segment: first + nearest.segment };
    }
    return best;
  };
}
