import { centreOf } from '../../core/geometry/grid';
import type { Grid } from '../../core/geometry/grid';
import { cross, dot, moved, subtract } from '../../core/geometry/vec3';
import type { PatientPoint } from '../../core/geometry/vec3';
import { reachMm, voxelStepMm } from '../views/orientation';
import type { Camera } from '../views/view';
import { axisAlong } from './lattice';

export interface SlicePlace {
  /** From 0, counted into the screen. */
  index: number;
  count: number;
  /** The camera on the slice's plane. Along the grid, that is the plane of voxels nearest to the cursor. */
  camera: Camera;
}

export function slicePlace(grid: Grid, camera: Camera, cursor: PatientPoint): SlicePlace {
  const normal = cross(camera.right, camera.down);
  const [step, reach] = [voxelStepMm(grid, normal), reachMm(grid, normal)];
  const stepsTo = (point: PatientPoint): number => (dot(subtract(point, centreOf(grid)), normal) + reach) / step;
  // The nudge keeps rounding errors from choosing between two planes that are equally near.
  const index = Math.round(stepsTo(cursor) + 1e-3);
  const plane = axisAlong(grid, normal) >= 0 ? index : stepsTo(cursor);
  const centre = moved(camera.centre, normal, (plane - stepsTo(camera.centre)) * step);
  return { index, count: Math.round((2 * reach) / step) + 1, camera: { ...camera, centre } };
}
