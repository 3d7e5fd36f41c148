/** A scan as another scanner might have stored it. The real hearts are all clipped and thinly sliced, and other scans are not. */
import { moved } from '../../core/geometry/vec3';
import { provenanceOf } from '../../core/image/settle-provenance';
import { createVolume } from '../../core/image/volume';
import type { Volume } from '../../core/image/volume';
import { seededRandom } from '../../core/random';
import type { Random } from '../../core/random';
import { clamp } from '../../core/statistics';
import { gaussianBlur } from '../../workers/imaging/filters/gaussian';

const EDGE_BLUR_MM = 0.5;

/** With 1 HU of noise, and with nothing known of it but its values, as if it had been saved as NIfTI. */
export function withNoise({ grid, voxels }: Volume): Volume {
  const { normal } = seededRandom(1);
  const noise = Int8Array.from({ length: 100_003 }, () => Math.round(normal()));
  const noisy = createVolume(grid, Int16Array);
  for (let n = 0; n < voxels.length; n++) noisy.voxels[n] = voxels[n] + noise[n % noise.length];
  return noisy;
}

/** Gives all that lies at a clipped scan's floor a value of fat, which deepens away from other tissue. */
export function withFat(volume: Volume, { between, normal }: Random): Volume {
  const { clippedBelow: floorHu = -Infinity, ...provenance } = provenanceOf(volume);
  const [fatHu, noiseHu] = [between(-110, -60), between(8, 25)];
  const noise = Float32Array.from({ length: 100_003 }, () => noiseHu * normal());
  const [atFloor, voxels] = [new Uint8Array(volume.voxels.length), Int16Array.from(volume.voxels)];
  for (let n = 0; n < voxels.length; n++) atFloor[n] = voxels[n] <= floorHu ? 1 : 0;
  const shares = gaussianBlur({ grid: volume.grid, voxels: atFloor }, EDGE_BLUR_MM).voxels;
  for (let n = 0; n < voxels.length; n++)
    if (atFloor[n]) voxels[n] = Math.min(floorHu, clamp(2 * shares[n] - 1, 0, 1) * (fatHu + noise[n % noise.length]));
  return { grid: volume.grid, voxels, provenance };
}

/** Averages the slices in groups that are about `thicknessMm` thick. */
export function thickened(volume: Volume, thicknessMm: number): Volume {
  const { size, spacing, origin, axes } = volume.grid;
  const [count, plane] = [Math.max(2, Math.round(thicknessMm / spacing[2])), size[0] * size[1]];
  const { grid, voxels } = createVolume(
    {
      size: [size[0], size[1], Math.floor(size[2] / count)],
      spacing: [spacing[0], spacing[1], count * spacing[2]],
      origin: moved(origin, axes[2], ((count - 1) / 2) * spacing[2]),
      axes,
    },
    Int16Array,
  );
  const sums = new Float32Array(plane);
  for (let k = 0; k < grid.size[2]; k++) {
    sums.fill(0);
    for (let from = k * count * plane; from < (k + 1) * count * plane; from += plane)
      for (let n = 0; n < plane; n++) sums[n] += volume.voxels[from + n];
    for (let n = 0; n < plane; n++) voxels[k * plane + n] = Math.round(sums[n] / count);
  }
  return { grid, voxels, provenance: provenanceOf(volume) };
}
