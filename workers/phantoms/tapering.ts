import type { Tube } from '../../core/geometry/polyline';
import type { PatientPoint } from '../../core/geometry/vec3';

export function tapering(points: PatientPoint[], [firstMm, lastMm]: number[]): Tube {
  return { points, radii: points.map((_, n) => firstMm + ((lastMm - firstMm) * n) / points.length) };
}
