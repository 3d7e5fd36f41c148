import { subGrid } from '../../core/geometry/box';
import { voxelCount } from '../../core/geometry/grid';
import type { Grid } from '../../core/geometry/grid';
import { boundsOfRuns } from '../../core/image/mask';
import type { Runs } from '../../core/image/runs';
import { appendRun, croppedRuns, framedBox, uncroppedRuns } from '../../core/image/rows';

// A 3×3×3 neighbourhood is 27 bits: bit i + 3j + 9k. Shifts then move all of its voxels at once.
const bitsWhere = (holds: (i: number, j: number, k: number) => boolean): number =>
  Array.from({ length: 27 }, (_, n) =>
    holds((n % 3) - 1, (Math.floor(n / 3) % 3) - 1, Math.floor(n / 9) - 1) ? 1 << n : 0,
  ).reduce((bits, bit) => bits | bit);
const NEIGHBOURS = bitsWhere((i, j, k) => i !== 0 || j !== 0 || k !== 0);
const FACES = bitsWhere((i, j, k) => i * i + j * j + k * k === 1);
const EDGES = bitsWhere((i, j, k) => i * i + j * j + k * k === 2);
const [LOW_I, HIGH_I] = [bitsWhere((i) => i < 1), bitsWhere((i) => i > -1)];
const [LOW_J, HIGH_J] = [bitsWhere((_, j) => j < 1), bitsWhere((_, j) => j > -1)];

const spreadI = (bits: number): number => bits | ((bits & LOW_I) << 1) | ((bits & HIGH_I) >> 1);
const spreadJ = (bits: number): number => bits | ((bits & LOW_J) << 3) | ((bits & HIGH_J) >> 3);
const spreadK = (bits: number): number => bits | (bits << 9) | (bits >> 9);

const endsLine = (inside: number): boolean => (inside & (inside - 1)) === 0;

/** Whether removing the centre keeps the topology: the inside and the outside around it are each one piece. */
function isSimple(inside: number): boolean {
  if (inside === 0) return false;
  let reached = inside & -inside;
  for (let before = 0; reached !== before;) {
    before = reached;
    reached = spreadK(spreadJ(spreadI(reached))) & inside;
  }
  if (reached !== inside) return false;
  const outside = ~inside & (FACES | EDGES);
  const openFaces = outside & FACES;
  reached = openFaces & -openFaces;
  for (let before = 0; reached !== before;) {
    before = reached;
    reached = (spreadI(reached) | spreadJ(reached) | spreadK(reached)) & outside;
  }
  return openFaces !== 0 && (reached & FACES) === openFaces;
}

const BURIED = 1;
const ON_BORDER = 3;

/** Peels simple voxels from each of the six sides in turn until only lines are left (after Lee, Kashyap and Chu). */
function thin(grid: Grid, runs: Runs): Runs {
  const row = grid.size[0];
  const plane = row * grid.size[1];
  const sides = [-row, row, 1, -1, plane, -plane];
  const voxels = new Uint8Array(voxelCount(grid));
  const threeAt = (n: number): number => (voxels[n - 1] & 1) | ((voxels[n] & 1) << 1) | ((voxels[n + 1] & 1) << 2);
  const nineAt = (n: number): number => threeAt(n - row) | (threeAt(n) << 3) | (threeAt(n + row) << 6);
  const neighboursOf = (n: number): number =>
    (nineAt(n - plane) | (nineAt(n) << 9) | (nineAt(n + plane) << 18)) & NEIGHBOURS;

  for (let n = 0; n < runs.length; n += 2) voxels.fill(BURIED, runs[n], runs[n] + runs[n + 1]);
  let border: number[] = [];
  const expose = (n: number): void => {
    voxels[n] = ON_BORDER;
    border.push(n);
  };
  for (let run = 0; run < runs.length; run += 2) {
    for (let n = runs[run], end = n + runs[run + 1]; n < end; n++) {
      const isBuried =
        voxels[n - 1] & voxels[n + 1] & voxels[n - row] & voxels[n + row] & voxels[n - plane] & voxels[n + plane];
      if (!isBuried) expose(n);
    }
  }

  // No two voxels of one subfield touch. In the order of storage, a ribbon would be eaten up from one end.
  const subfieldOf = (n: number): number =>
    ((n % row) & 1) | ((Math.floor((n % plane) / row) & 1) << 1) | ((Math.floor(n / plane) & 1) << 2);
  const peel = (side: number): boolean => {
    const subfields = Array.from({ length: 8 }, (): number[] => []);
    for (const n of border) {
      if (voxels[n] === 0 || voxels[n + side] !== 0) continue;
      const inside = neighboursOf(n);
      if (!endsLine(inside) && isSimple(inside)) subfields[subfieldOf(n)].push(n);
    }
    for (const layer of subfields) {
      for (const n of layer) {
        // Checked again, since two voxels that may each go may not both go.
        if (!isSimple(neighboursOf(n))) continue;
        voxels[n] = 0;
        for (const step of sides) if (voxels[n + step] === BURIED) expose(n + step);
      }
    }
    return subfields.some((layer) => layer.length > 0);
  };
  while (sides.map(peel).includes(true)) border = border.filter((n) => voxels[n] !== 0);

  const left: number[] = [];
  for (let run = 0; run < runs.length; run += 2) {
    for (let n = runs[run], end = n + runs[run + 1]; n < end; n++) if (voxels[n] !== 0) appendRun(left, n, 1);
  }
  return Uint32Array.from(left);
}

/** Centrelines one voxel wide and 26-connected, with the mask's components, loops and cavities. */
export function skeletonOf(grid: Grid, runs: Runs): Runs {
  const bounds = boundsOfRuns(grid, runs);
  if (!bounds) return runs;
  const box = framedBox(bounds);
  return uncroppedRuns(grid, thin(subGrid(grid, box), croppedRuns(grid, runs, box)), box);
}
