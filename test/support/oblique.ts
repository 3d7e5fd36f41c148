import { indexOfOffset, toPatient } from '../../core/geometry/grid';
import type { Grid } from '../../core/geometry/grid';
import { cross, normalized, patientPoint, scaled } from '../../core/geometry/vec3';
import type { Vec3 } from '../../core/geometry/vec3';
import type { Volume } from '../../core/image/volume';

const i = normalized([-0.9, 0.3, 0.2]);
const j = normalized(cross([0.1, -0.25, 1], i));

/** Double oblique, left-handed, and of another size and spacing along each axis, so that any mix-up shows. */
export const obliqueGrid: Grid = {
  size: [29, 23, 11],
  spacing: [0.6, 0.85, 1.7],
  origin: patientPoint(31.5, -47.25, 112),
  axes: [i, j, scaled(cross(i, j), -1)],
};

/** How many voxels are not 0, and the mean of their positions, weighted by their values. */
export function momentsOf({ grid, voxels }: Volume) {
  const sum = [0, 0, 0];
  let [count, weight] = [0, 0];
  for (let offset = 0; offset < voxels.length; offset++) {
    if (voxels[offset] === 0) continue;
    count++;
    weight += voxels[offset];
    indexOfOffset(grid, offset).forEach((index, axis) => (sum[axis] += index * voxels[offset]));
  }
  return { count, centroid: toPatient(grid, sum.map((total) => total / weight) as never) as Vec3 };
}
