import { indexRows } from '../geometry/grid';
import type { Volume } from './volume';

/** The value at a place in the patient. It takes bare numbers, since callers take millions of samples. */
export type Sampler = (x: number, y: number, z: number) => number;

/** Trilinear interpolation. Beyond the outermost voxels' faces the value is `outside`. */
export function linearSampler({ grid, voxels }: Volume, outside: number): Sampler {
  const [[ix, iy, iz], [jx, jy, jz], [kx, ky, kz]] = indexRows(grid);
  const [ox, oy, oz] = grid.origin;
  const [width, height, depth] = grid.size;
  const plane = width * height;
  return (x, y, z) => {
    const dx = x - ox;
    const dy = y - oy;
    const dz = z - oz;
    const i = ix * dx + iy * dy + iz * dz;
    const j = jx * dx + jy * dy + jz * dz;
    const k = kx * dx + ky * dy + kz * dz;
    if (!(i >= -0.5 && j >= -0.5 && k >= -0.5 && i <= width - 0.5 && j <= height - 0.5 && k <= depth - 0.5)) {
      return outside;
    }
    const i0 = i | 0;
    const j0 = j | 0;
    const k0 = k | 0;
    const fi = i - i0;
    const fj = j - j0;
    const fk = k - k0;
    // In the outer half voxel there is no neighbour to blend with.
    const di = fi > 0 && i0 < width - 1 ? 1 : 0;
    const dj = fj > 0 && j0 < height - 1 ? width : 0;
    const dk = fk > 0 && k0 < depth - 1 ? plane : 0;
    const a = i0 + width * j0 + plane * k0;
    const b = a + dj;
    const c = a + dk;
    const d = c + dj;
    const va = voxels[a] + fi * (voxels[a + di] - voxels[a]);
    const vb = voxels[b] + fi * (voxels[b + di] - voxels[b]);
    const vc = voxels[c] + fi * (voxels[c + di] - voxels[c]);
    const vd = voxels[d] + fi * (voxels[d + di] - voxels[d]);
    const near = va + fj * (vb - va);
    return near + fk * (vc + fj * (vd - vc) - near);
  };
}
