/** A set of voxels as pairs of (first offset, length), ascending and without overlap. Vessels are sparse. */
export type Runs = Uint32Array;

export const NO_RUNS: Runs = new Uint32Array();

/** The first of `words` from `from` on that is not 0, or their count. */
function nextNonZero(words: Int32Array, from: number): number {
  const count = words.length;
  for (let word = from; word < count; word++) if (words[word] !== 0) return word;
  return count;
}

/** The voxels that are not 0. */
export function runsOf(voxels: Uint8Array): Runs {
  const count = voxels.length;
  const skipped = (4 - (voxels.byteOffset & 3)) & 3;
  if (count < skipped) return runsOf(voxels.slice());
  const words = new Int32Array(voxels.buffer, voxels.byteOffset + skipped, (count - skipped) >> 2);
  const runs: number[] = [];
  for (let offset = 0; offset < count;) {
    if (voxels[offset] === 0) {
      offset++;
      if (((offset - skipped) & 3) === 0) offset = skipped + 4 * nextNonZero(words, (offset - skipped) >> 2);
    } else {
      const start = offset;
      while (offset < count && voxels[offset] !== 0) offset++;
      runs.push(start, offset - start);
    }
  }
  return new Uint32Array(runs);
}

export function countInRuns(runs: Runs): number {
  let count = 0;
  for (let n = 1; n < runs.length; n += 2) count += runs[n];
  return count;
}

/** Flips each voxel of `runs` between 0 and 1. A second call undoes the first. */
export function toggleRuns(voxels: Uint8Array, runs: Runs): void {
  for (let n = 0; n < runs.length; n += 2) {
    for (let offset = runs[n], end = offset + runs[n + 1]; offset < end; offset++) voxels[offset] ^= 1;
  }
}
