import { dot, scaled, subtract } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';

/** Signed distance to a surface in millimetres, negative inside. */
export type Shape = (x: number, y: number, z: number) => number;

/** The distance is exact on the axes, and good to first order near the surface. */
export function ellipsoid([cx, cy, cz]: Vec3, radii: Vec3, axes: readonly Vec3[]): Shape {
  const [[ax, ay, az], [bx, by, bz], [ex, ey, ez]] = axes.map((axis, n) => scaled(axis, 1 / radii[n]));
  const [wa, wb, we] = radii.map((radius) => radius ** -2);
  return (x, y, z) => {
    const a = (ax * (x - cx) + ay * (y - cy) + az * (z - cz)) ** 2 + 1e-9;
    const b = (bx * (x - cx) + by * (y - cy) + bz * (z - cz)) ** 2;
    const e = (ex * (x - cx) + ey * (y - cy) + ez * (z - cz)) ** 2;
    const level = Math.sqrt(a + b + e);
    return (level * (level - 1)) / Math.sqrt(a * wa + b * wb + e * we);
  };
}

/** A tapering rod with round ends. */
export function rod(from: Vec3, fromRadius: number, to: Vec3, toRadius: number): Shape {
  const [fx, fy, fz] = from;
  const step = subtract(to, from);
  const [sx, sy, sz] = step;
  const inverse = 1 / dot(step, step);
  return (x, y, z) => {
    const t = Math.max(0, Math.min(1, ((x - fx) * sx + (y - fy) * sy + (z - fz) * sz) * inverse));
    const radius = fromRadius + t * (toRadius - fromRadius);
    return Math.sqrt((x - fx - t * sx) ** 2 + (y - fy - t * sy) ** 2 + (z - fz - t * sz) ** 2) - radius;
  };
}

/** The union of two shapes, with the crease between them filled over about `widthMm`. */
export function blend(a: number, b: number, widthMm: number): number {
  const overlap = Math.max(0, widthMm - Math.abs(a - b));
  return Math.min(a, b) - (overlap * overlap) / (4 * widthMm);
}

export function union(widthMm: number, ...shapes: Shape[]): Shape {
  return (x, y, z) => {
    let distance = shapes[0](x, y, z);
    for (let n = 1; n < shapes.length; n++) distance = blend(distance, shapes[n](x, y, z), widthMm);
    return distance;
  };
}

export function gradientOf(shape: Shape, [x, y, z]: Vec3): Vec3 {
  const here = shape(x, y, z);
  const step = 0.1;
  return scaled([shape(x + step, y, z) - here, shape(x, y + step, z) - here, shape(x, y, z + step) - here], 1 / step);
}

export function distanceTo(shape: Shape, [x, y, z]: Vec3): number {
  return shape(x, y, z);
}
