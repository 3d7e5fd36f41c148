import type { Grid } from '../../core/geometry/grid';
import type { Mesh } from '../../core/geometry/mesh';
import { cross, dot, scaled } from '../../core/geometry/vec3';
import type { Runs } from '../../core/image/runs';
import { marchingCubes } from './marching-cubes';
import { smoothKeepingVolume } from './smoothing';

export function buildSurface({ grid, runs }: { grid: Grid; runs: Runs }): Mesh {
  const surface = marchingCubes(grid, runs);
  smoothKeepingVolume(surface);
  const { points, triangles } = surface;
  const [stepI, stepJ, stepK] = grid.axes.map((axis, n) => scaled(axis, grid.spacing[n]));
  for (let n = 0; n < points.length; n += 3) {
    const i = points[n];
    const j = points[n + 1];
    const k = points[n + 2];
    for (let x = 0; x < 3; x++) points[n + x] = grid.origin[x] + i * stepI[x] + j * stepJ[x] + k * stepK[x];
  }
  // A left-handed grid mirrors the triangles, which would turn the surface inside out.
  if (dot(stepI, cross(stepJ, stepK)) < 0) triangles.reverse();
  return { points, triangles };
}
