import { spoke } from './directions';
import { cross, dot, normalized, perpendiculars } from './vec3';
import type { Vec3 } from './vec3';

/** The six distinct entries of a symmetric 3×3 matrix. */
export type Symmetric3 = readonly [xx: number, yy: number, zz: number, xy: number, xz: number, yz: number];

export interface Eigen {
  /** In descending order, sign included. */
  values: Vec3;
  /** Unit vectors at right angles, one for each value. */
  vectors: [Vec3, Vec3, Vec3];
}

/** The roots of the characteristic cubic in descending order, by its trigonometric solution. */
function eigenvalues([xx, yy, zz, xy, xz, yz]: Symmetric3): Vec3 {
  const mean = (xx + yy + zz) / 3;
  const a = xx - mean;
  const b = yy - mean;
  const c = zz - mean;
  const spread = Math.sqrt((a * a + b * b + c * c + 2 * (xy * xy + xz * xz + yz * yz)) / 6);
  const determinant = a * (b * c - yz * yz) - xy * (xy * c - yz * xz) + xz * (xy * yz - b * xz);
  const angle = Math.acos(Math.max(-1, Math.min(1, determinant / (2 * spread * spread * spread) || 0))) / 3;
  const largest = mean + 2 * spread * Math.cos(angle);
  const smallest = mean + 2 * spread * Math.cos(angle + (2 * Math.PI) / 3);
  return [largest, 3 * mean - largest - smallest, smallest];
}

function times([xx, yy, zz, xy, xz, yz]: Symmetric3, v: Vec3): Vec3 {
  return [xx * v[0] + xy * v[1] + xz * v[2], xy * v[0] + yy * v[1] + yz * v[2], xz * v[0] + yz * v[1] + zz * v[2]];
}

/** The vector of a value that is not repeated: at right angles to every row of `matrix - value`. */
function simpleEigenvector([xx, yy, zz, xy, xz, yz]: Symmetric3, value: number): Vec3 {
  const rowX: Vec3 = [xx - value, xy, xz];
  const rowY: Vec3 = [xy, yy - value, yz];
  const rowZ: Vec3 = [xz, yz, zz - value];
  const longer = (a: Vec3, b: Vec3): Vec3 => (dot(a, a) >= dot(b, b) ? a : b);
  const normal = longer(longer(cross(rowX, rowY), cross(rowX, rowZ)), cross(rowY, rowZ));
  return dot(normal, normal) > 0 ? normalized(normal) : [1, 0, 0];
}

export function eigenSymmetric(matrix: Symmetric3): Eigen {
  const values = eigenvalues(matrix);
  // Two values may be equal, so the one that stands apart is solved first, and the others by a turn in its plane.
  const largestStandsApart = values[0] - values[1] >= values[1] - values[2];
  const apart = simpleEigenvector(matrix, values[largestStandsApart ? 0 : 2]);
  const [u, v] = perpendiculars(apart);
  const imageOfU = times(matrix, u);
  const turn = Math.atan2(2 * dot(v, imageOfU), dot(u, imageOfU) - dot(v, times(matrix, v))) / 2;
  const larger = spoke(u, v, turn);
  const smaller = cross(apart, larger);
  return { values, vectors: largestStandsApart ? [apart, larger, smaller] : [larger, smaller, apart] };
}
