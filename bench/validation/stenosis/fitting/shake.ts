/** Gives one heartbeat's slab of a scan the motion, the step and the change of contrast that it did not have. */
import { toIndex } from '../../../../core/geometry/grid';
import { evenlySpaced } from '../../../../core/geometry/polyline';
import type { PatientPoint } from '../../../../core/geometry/vec3';
import type { Volume } from '../../../../core/image/volume';
import type { Random } from '../../../../core/random';
import { clamp, taper } from '../../../../core/statistics';
import { Fft2, fftLength } from '../../../../workers/imaging/filters/fft';
import { momentsOf, perBin } from '../../../../workers/phantoms/scanner/half-scan';
import type { Subject } from '../subjects';

const SIDE_MM = 32;
const UNGATED_EVERY_MM = 25;
const FAT_HU = -70;
const transforms = new Map<number, Fft2>();

/** Changes the voxels around `place`, in a slab that has one of its faces near it. Returns the z of both faces. */
export function shake({ grid, voxels, provenance }: Volume, place: PatientPoint, random: Random): number[] {
  const { between, uniform } = random;
  const [[width, height, depth], [pixelMm, , sliceMm]] = [grid.size, grid.spacing];
  const side = fftLength(SIDE_MM / pixelMm);
  const fft = transforms.get(side) ?? new Fft2(side, side);
  transforms.set(side, fft);
  const [ci, cj, ck] = toIndex(grid, place).map(Math.round);
  const face = ck + between(-2, 2) / sliceMm;
  const [from, to] = [face, face + ((uniform() < 0.5 ? 1 : -1) * between(5, 22)) / sliceMm]
    .map((k) => clamp(Math.round(k), 0, depth))
    .sort((a, b) => a - b);
  const [travelMm, shiftMm] = [9 * uniform() ** 1.5, 2.5 * uniform() ** 2];
  const [heading, shiftHeading] = [between(0, 7), between(0, 7)];
  const skipped = uniform() < 0.6 ? 0 : Math.round(between(-2, 2) / sliceMm);
  const contrast = uniform() < 0.5 ? 1 : between(0.68, 1.25);
  const spectrum = { width: side, height: side, pixelMm: grid.spacing };
  const along = (angle: number): Float32Array =>
    perBin(spectrum, (fx, fy) => -2 * Math.PI * (fx * Math.cos(angle) + fy * Math.sin(angle)));
  const [byTravel, byShift] = [along(heading), along(shiftHeading)];
  const phases = momentsOf(spectrum, between(0, 7)).map(
    (t, bin) => t * travelMm * byTravel[bin] + shiftMm * byShift[bin],
  );
  const [cosines, sines] = [phases.map(Math.cos), phases.map(Math.sin)];

  const cells: { cell: number; pixel: number; share: number }[] = [];
  for (let cell = 0; cell < side * side; cell++) {
    const [di, dj] = [(cell % side) - side / 2, Math.floor(cell / side) - side / 2];
    const share = taper(pixelMm * Math.sqrt(di * di + dj * dj), 7, 14);
    if (ci + di >= 0 && cj + dj >= 0 && ci + di < width && cj + dj < height)
      cells.push({ cell, pixel: ci + di + width * (cj + dj), share });
  }
  const floorHu = provenance?.clippedBelow ?? -Infinity;
  const start = Math.max(0, from - Math.abs(skipped));
  const before = voxels.slice(start * width * height, Math.min(depth, to + Math.abs(skipped)) * width * height);
  const overFat = (k: number, pixel: number): number => {
    const value = before[(clamp(k, 0, depth - 1) - start) * width * height + pixel];
    return value <= floorHu ? FAT_HU / -2 : Math.max(value, 2 * FAT_HU) - FAT_HU;
  };
  const { real, imaginary } = fft;
  for (let k = from; k < to; k++) {
    real.fill(0);
    imaginary.fill(0);
    for (const { cell, pixel, share } of cells) {
      const value = overFat(k + skipped, pixel);
      real[cell] = share * (value + (contrast - 1) * Math.max(0, value + FAT_HU - 50));
    }
    fft.forward();
    for (let bin = 0; bin < real.length; bin++) {
      const old = real[bin];
      real[bin] = old * cosines[bin] - imaginary[bin] * sines[bin];
      imaginary[bin] = old * sines[bin] + imaginary[bin] * cosines[bin];
    }
    fft.inverse();
    for (const { cell, pixel, share } of cells)
      voxels[k * width * height + pixel] = Math.max(floorHu, FAT_HU + (1 - share) * overFat(k, pixel) + real[cell]);
  }
  return [from, to].map((k) => grid.origin[2] + (k - 0.5) * sliceMm * grid.axes[2][2]);
}

/** A copy of a gated scan with motion all along its arteries, as if it had been taken with no ECG. */
export function ungated({ volume, tree }: Subject, random: Random): Volume {
  const copy = { ...volume, voxels: volume.voxels.slice() };
  for (const { points } of tree.segments)
    for (const place of evenlySpaced(points, UNGATED_EVERY_MM).slice(1)) shake(copy, place, random);
  return copy;
}
