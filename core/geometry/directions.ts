import { moved, perAxis, perpendiculars, scaled, type Vec3 } from './vec3';

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** `count` unit vectors spread evenly within `halfAngle` of `axis`; by default, over the whole sphere. */
export function fan(count: number, axis: Vec3 = [0, 0, 1], halfAngle = Math.PI): Vec3[] {
  const [u, v] = perpendiculars(axis);
  return Array.from({ length: count }, (_, n) => {
    const height = 1 - ((n + 0.5) / count) * (1 - Math.cos(halfAngle));
    return moved(scaled(spoke(u, v, n * GOLDEN_ANGLE), Math.sqrt(1 - height ** 2)), axis, height);
  });
}

export function spoke(u: Vec3, v: Vec3, angle: number): Vec3 {
  return moved(scaled(u, Math.cos(angle)), v, Math.sin(angle));
}

/** `count` unit vectors at even angles in the plane of `u` and `v`. */
export function spokes(count: number, [u, v]: readonly [Vec3, Vec3]): Vec3[] {
  return Array.from({ length: count }, (_, n) => spoke(u, v, (2 * Math.PI * n) / count));
}

/** The steps from the middle of a cube of voxels to each of them, in the order that they are stored. */
export function stepsInCube(side: number): Vec3[] {
  const middle = (side - 1) / 2;
  return Array.from({ length: side ** 3 }, (_, n) => perAxis((axis) => (Math.floor(n / side ** axis) % side) - middle));
}

/** The steps to the 26 voxels that touch one. */
export const NEIGHBOUR_STEPS: Vec3[] = stepsInCube(3).filter((step) => step.some(Boolean));
