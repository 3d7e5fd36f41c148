/** What is wider than this many pixels to each side is a chamber or a wall. */
const REACH = 3;

/** The least of the pixels near each in its row, times `sign`. The result is transposed, ready for the columns. */
function leastAlongRows(patch: Float32Array, size: number, sign: number): Float32Array {
  const result = new Float32Array(patch.length);
  for (let j = 0; j < size; j++) {
    for (let i = 0; i < size; i++) {
      let least = Infinity;
      for (let n = Math.max(0, i - REACH); n < Math.min(size, i + REACH + 1); n++)
        if (patch[n + size * j] < least) least = patch[n + size * j];
      result[j + size * i] = sign * least;
    }
  }
  return result;
}

/** The white top-hat of a square patch of 1 mm pixels. */
export function thinParts(patch: Float32Array, size: number): Float32Array {
  const opened = [1, -1, 1, -1].reduce((image, sign) => leastAlongRows(image, size, sign), patch);
  return patch.map((value, at) => value - opened[at]);
}
