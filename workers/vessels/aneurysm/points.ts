import { dot, patientPoint, perAxis, subtract } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import type { NeckPlane } from '../../../core/vessels/aneurysm';

export function heightAbove({ centre, normal }: NeckPlane, point: PatientPoint): number {
  return dot(subtract(point, centre), normal);
}

export function centroidOf(points: readonly PatientPoint[]): PatientPoint {
  return patientPoint(...perAxis((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length));
}

/** The first and the last of `points` along a direction. */
export function extremesAlong(points: readonly PatientPoint[], way: Vec3): [PatientPoint, PatientPoint] {
  let [first, last, least, most] = [0, 0, Infinity, -Infinity];
  for (let n = 0; n < points.length; n++) {
    const along = dot(points[n], way);
    if (along < least) [first, least] = [n, along];
    if (along > most) [last, most] = [n, along];
  }
  return [points[first], points[last]];
}

/** How far `points` reach along a direction, from the patient's origin. */
export function reachAlong(points: readonly PatientPoint[], way: Vec3): number {
  let reach = -Infinity;
  for (let n = 0; n < points.length; n++) reach = Math.max(reach, dot(points[n], way));
  return reach;
}
