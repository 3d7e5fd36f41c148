import { DARKEST_HU } from './beat';

/** A slope this gentle, as a share of the contrast for each millimetre, is noise. */
const NOISE_SLOPE = 0.02;

/** Pixels of a picture, and how much each counts. */
export interface Window {
  places: number[];
  weights: number[];
}

const held = (hu: number): number => (hu > DARKEST_HU ? hu : DARKEST_HU);

/** The total variation of 1 mm pixels in rows of `size`, in millimetres of an edge of `contrastHu`. */
export function roughnessOf(
  values: Float32Array,
  size: number,
  { places, weights }: Window,
  contrastHu: number,
): number {
  const noise = (2 * NOISE_SLOPE * contrastHu) ** 2;
  let total = 0;
  for (let n = 0; n < places.length; n++) {
    const at = places[n];
    const across = held(values[at + 1]) - held(values[at - 1]);
    const down = held(values[at + size]) - held(values[at - size]);
    total += weights[n] * Math.sqrt(noise + across * across + down * down);
  }
  return total / (2 * contrastHu);
}
