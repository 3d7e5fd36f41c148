import type { Grid } from '../../../core/geometry/grid';
import type { Tube } from '../../../core/geometry/polyline';
import { distance, dot, patientPoint, perAxis, subtract } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import { clamp } from '../../../core/statistics';

/** A uniform cubic B-spline that starts and ends at its first and last control points. */
export function bSpline(controls: readonly Vec3[], stepMm: number): PatientPoint[] {
  const control = (n: number): Vec3 => controls[clamp(n, 0, controls.length - 1)];
  const points = [patientPoint(...controls[0])];
  const samples = 200;
  for (let span = -1; span < controls.length; span++) {
    for (let sample = 1; sample <= samples; sample++) {
      const t = sample / samples;
      const weights = [(1 - t) ** 3, 3 * t ** 3 - 6 * t * t + 4, -3 * t ** 3 + 3 * t * t + 3 * t + 1, t ** 3];
      const at = perAxis((axis) =>
        weights.reduce((sum, weight, n) => sum + (weight * control(span + n - 1)[axis]) / 6, 0),
      );
      if (distance(at, points[points.length - 1]) >= stepMm) points.push(patientPoint(...at));
    }
  }
  return points;
}

/** `along` runs from 0 to 1 over the tube. */
type Visit = (offset: number, distanceMm: number, radiusMm: number, along: number) => void;

/** Visits the voxels within `marginMm` of the tube, once for each segment near them. The grid is not oblique. */
export function overTube(
  { size, spacing, origin }: Grid,
  { points, radii }: Tube,
  marginMm: number,
  visit: Visit,
): void {
  const segments = Math.max(1, points.length - 1);
  for (let n = 0; n < segments; n++) {
    const next = Math.min(n + 1, points.length - 1);
    const [a, b] = [subtract(points[n], origin), subtract(points[next], origin)];
    const step = subtract(b, a);
    const lengthSquared = dot(step, step) || 1;
    const reach = Math.max(radii[n], radii[next]) + marginMm;
    const first = perAxis((axis) => Math.max(0, Math.ceil((Math.min(a[axis], b[axis]) - reach) / spacing[axis])));
    const last = perAxis((axis) => Math.min(size[axis] - 1, (Math.max(a[axis], b[axis]) + reach) / spacing[axis]));
    for (let k = first[2]; k <= last[2]; k++) {
      for (let j = first[1]; j <= last[1]; j++) {
        for (let i = first[0]; i <= last[0]; i++) {
          const x = i * spacing[0] - a[0];
          const y = j * spacing[1] - a[1];
          const z = k * spacing[2] - a[2];
          const t = clamp((x * step[0] + y * step[1] + z * step[2]) / lengthSquared, 0, 1);
          const away = Math.sqrt((x - t * step[0]) ** 2 + (y - t * step[1]) ** 2 + (z - t * step[2]) ** 2);
          const radius = radii[n] + t * (radii[next] - radii[n]);
          if (away <= radius + marginMm) visit(i + size[0] * (j + size[1] * k), away, radius, (n + t) / segments);
        }
      }
    }
  }
}
