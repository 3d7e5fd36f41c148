import { indexBoxOf, boxAround } from '../../../core/geometry/box';
import { toPatient } from '../../../core/geometry/grid';
import type { Grid } from '../../../core/geometry/grid';
import type { Tube } from '../../../core/geometry/polyline';
import { indexPoint, scaled } from '../../../core/geometry/vec3';
import { rod } from './shapes';

/** Some slices of a scan before blur and noise, with the label of each voxel's centre. */
export interface Canvas {
  grid: Grid;
  values: Float32Array;
  labels: Uint8Array;
}

/** Of the voxels near a tube: the nearest of its points, and the distance to its wall. */
export type Surroundings = Map<number, { point: number; distanceMm: number }>;

/** The voxels within `reachMm` of the tube's wall, taking the tube as straight over `stride` points. */
export function surroundingsOf(
  grid: Grid,
  { points, radii }: Tube,
  reachMm: (n: number) => number,
  stride: number,
): Surroundings {
  const found: Surroundings = new Map();
  const [width, height] = grid.size;
  const [dx, dy, dz] = scaled(grid.axes[0], grid.spacing[0]);
  for (let from = 0; from < points.length - 1; from += stride) {
    const to = Math.min(points.length - 1, from + stride);
    const point = (from + to) >> 1;
    const reach = reachMm(point);
    const { start, end } = indexBoxOf(grid, boxAround([points[from], points[to]], radii[point] + reach));
    const piece = rod(points[from], radii[from], points[to], radii[to]);
    for (let k = start[2]; k < end[2]; k++) {
      for (let j = start[1]; j < end[1]; j++) {
        const [x, y, z] = toPatient(grid, indexPoint(0, j, k));
        for (let i = start[0]; i < end[0]; i++) {
          const distanceMm = piece(x + i * dx, y + i * dy, z + i * dz);
          if (distanceMm > reach) continue;
          const offset = i + width * (j + height * k);
          const known = found.get(offset);
          if (!known || distanceMm < known.distanceMm) found.set(offset, { point, distanceMm });
        }
      }
    }
  }
  return found;
}

/** The share of a voxel of `widthMm` that lies inside a surface at `distanceMm` from its centre. */
export function coverage(distanceMm: number, widthMm: number): number {
  return Math.max(0, Math.min(1, 0.5 - distanceMm / widthMm));
}

/** Paints a tube whose edge need not be exact. */
export function paintTube(
  { grid, values, labels }: Canvas,
  tube: Tube,
  valueHu: number,
  label: number,
  stride: number,
): void {
  const widthMm = Math.cbrt(grid.spacing[0] * grid.spacing[1] * grid.spacing[2]);
  for (const [offset, { distanceMm }] of surroundingsOf(grid, tube, () => widthMm / 2, stride)) {
    values[offset] += coverage(distanceMm, widthMm) * (valueHu - values[offset]);
    if (distanceMm < 0) labels[offset] = label;
  }
}
