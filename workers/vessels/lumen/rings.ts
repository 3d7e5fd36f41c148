/** The image on rings round a section's centre. Their sizes go by the healthy lumen, so all sections can be compared. */
import type { Frame } from '../../../core/geometry/polyline';
import type { PsfNoiseModel } from './psf';

/** `SPOKES` values for each ring, and then the value in the middle. */
export type Rings = Float32Array;

export const SPOKES = 12;
export const RING = { inner: 0, edge: 1, wall: 2, near: 3, far: 4 };
export const RING_COUNT = Object.keys(RING).length;
export const MIDDLE = SPOKES * RING_COUNT;
/** Streaks darken fat to no purpose beyond this. */
const DARKEST_FAT_HU = -130;
export const [COSINES, SINES] = [Math.cos, Math.sin].map((part) =>
  Float64Array.from({ length: SPOKES }, (_, n) => part((2 * Math.PI * n) / SPOKES)),
);

const lattice = { xs: new Float64Array(MIDDLE + 1), ys: new Float64Array(MIDDLE + 1) };

export function ringsAround(psf: PsfNoiseModel, section: Frame, healthyMm: number): Rings {
  const radiiMm = [0.55 * healthyMm, healthyMm, healthyMm + 0.7, healthyMm + 1.5, healthyMm + 2.5];
  for (let n = 0; n < MIDDLE; n++) {
    lattice.xs[n] = radiiMm[Math.floor(n / SPOKES)] * COSINES[n % SPOKES];
    lattice.ys[n] = radiiMm[Math.floor(n / SPOKES)] * SINES[n % SPOKES];
  }
  const values = new Float32Array(MIDDLE + 1);
  psf.samplePlane(section, lattice, values);
  for (let n = 0; n <= MIDDLE; n++) values[n] = Math.max(DARKEST_FAT_HU, values[n] || 0);
  return values;
}

export const ringOf = (rings: Rings, ring: number): Float32Array => rings.subarray(ring * SPOKES, (ring + 1) * SPOKES);
