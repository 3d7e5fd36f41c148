/** A set of voxels as pairs of (first offset, length), ascending and without overlap. Vessels are sparse. */
export type Runs = Uint32Array;

export const NO_RUNS: Runs = new Uint32Array();

/** The first offset from `from` on whose voxel is not 0, or the array's length. */
function nextNonZero(voxels: Uint8Array, words: Uint32Array, from: number): number {
  let offset = from;
  const firstWordAt = words.byteOffset - voxels.byteOffset;
  while (offset < voxels.length && (offset - firstWordAt) % 4 !== 0 && voxels[offset] === 0) offset++;
  if (voxels[offset] === 0) {
    let word = (offset - firstWordAt) / 4;
    while (word < words.length && words[word] === 0) word++;
    offset = firstWordAt + 4 * word;
    while (offset < voxels.length && voxels[offset] === 0) offset++;
  }
  return offset;
}

/** The voxels that are not 0. */
export function runsOf(voxels: Uint8Array): Runs {
  const skipped = -voxels.byteOffset & 3;
  if (voxels.length < skipped) return runsOf(voxels.slice());
  const words = new Uint32Array(voxels.buffer, voxels.byteOffset + skipped, (voxels.length - skipped) >>> 2);
  const runs: number[] = [];
  for (let start = nextNonZero(voxels, words, 0); start < voxels.length;) {
    let end = start + 1;
    while (end < voxels.length && voxels[end] !== 0) end++;
    runs.push(start, end - start);
    start = nextNonZero(voxels, words, end);
  }
  return Uint32Array.from(runs);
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
