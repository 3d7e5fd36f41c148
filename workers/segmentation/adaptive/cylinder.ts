import type { Grid } from '../../../core/geometry/grid';
import type { Slab } from '../../filters/separable';
import type { Ridges } from './ridges';

export interface Cylinder extends Slab {
  radiusMm: number;
  halfLengthMm: number;
  /** Every so many voxels along each axis are visited. */
  stride: number;
}

/** Visits the voxels of a slab that lie in a cylinder about ridge n, with their distances from and along its axis. */
export function overCylinder(
  { size, spacing }: Grid,
  ridges: Ridges,
  n: number,
  { radiusMm, halfLengthMm, stride, from, to }: Cylinder,
  visit: (offset: number, acrossMm: number, alongMm: number) => void,
): void {
  const [cx, cy, cz] = [ridges.x[n], ridges.y[n], ridges.z[n]];
  const [wx, wy, wz] = [ridges.wx[n], ridges.wy[n], ridges.wz[n]];
  const reach = (w: number): number => halfLengthMm * Math.abs(w) + radiusMm * Math.sqrt(Math.max(0, 1 - w * w));
  const [sx, sy, sz] = spacing;
  const firstI = Math.max(0, Math.ceil((cx - reach(wx)) / sx));
  const firstJ = Math.max(0, Math.ceil((cy - reach(wy)) / sy));
  const lastI = Math.min(size[0] - 1, Math.floor((cx + reach(wx)) / sx));
  const lastJ = Math.min(size[1] - 1, Math.floor((cy + reach(wy)) / sy));
  const lastK = Math.min(to - 1, Math.floor((cz + reach(wz)) / sz));
  for (let k = Math.max(from, Math.ceil((cz - reach(wz)) / sz)); k <= lastK; k += stride) {
    const z = k * sz - cz;
    for (let j = firstJ; j <= lastJ; j += stride) {
      const y = j * sy - cy;
      const row = size[0] * (j + size[1] * k);
      for (let i = firstI; i <= lastI; i += stride) {
        const x = i * sx - cx;
        const along = x * wx + y * wy + z * wz;
        const acrossSquared = x * x + y * y + z * z - along * along;
        if (acrossSquared < radiusMm * radiusMm && Math.abs(along) <= halfLengthMm)
          visit(row + i, Math.sqrt(Math.abs(acrossSquared)), along);
      }
    }
  }
}
