/** A small convolutional network on cells of 2×2×2 points, which gives the log odds that each point is on a centreline. */
import { range } from 'd3-array';
import { cornersBetween } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { arraysIn } from '../../imaging/filters/simd';
import { compiledKernel } from '../../runtime/files/built-file';

export interface Layer {
  /** The steps to the cells that it reads. */
  taps: Vec3[];
  inputs: number;
  outputs: number;
}

type Kernel = (...addressesAndCounts: number[]) => void;

/** The functions of native-assets/kernels/network.ts. */
export type NetworkKernels = Record<'applyLayer' | 'addSlopes' | 'gateErrors', Kernel> & { memory: WebAssembly.Memory };

export const networkKernels = (): NetworkKernels =>
  new WebAssembly.Instance(compiledKernel('network')).exports as NetworkKernels;

export const CELL: Vec3[] = cornersBetween([0, 0, 0], [1, 1, 1]);
const WIDTH = 24;

const star = (reach: number): Layer => ({
  taps: [
    [0, 0, 0],
    ...[reach, -reach].flatMap((step): Vec3[] => [
      [step, 0, 0],
      [0, step, 0],
      [0, 0, step],
    ]),
  ],
  inputs: WIDTH,
  outputs: WIDTH,
});

export const LAYERS: Layer[] = [
  { taps: CELL, inputs: CELL.length, outputs: WIDTH },
  ...[1, 1, 2, 1].map(star),
  { taps: cornersBetween([-1, -1, -1], [0, 0, 0]), inputs: WIDTH, outputs: CELL.length },
];

export const weightCount = ({ taps, inputs, outputs }: Layer): number => (taps.length * inputs + 1) * outputs;

/** The last layer alone has no rectifier. */
export const floorOf = (layer: Layer): number => (layer === LAYERS.at(-1) ? -Infinity : 0);

/** Writes a list of cells for a kernel, with `spare` to fill its last four, and gives its length. */
export function listCells(list: Float32Array, cells: readonly number[], spare: number): number {
  const count = 4 * Math.ceil(cells.length / 4);
  new Int32Array(list.buffer, list.byteOffset, count).fill(spare).set(cells);
  return count;
}

/** No tap reaches further, in cells. */
export const REACH = 2;

/**
 * Replaces each value of a lattice by the network's probability there. Only the cells whose first point is open are
 * worked out, and the rest become 0. Each layer follows the one before it through the planes, and keeps just the last few.
 */
export function applyNetwork(weights: number[][], values: Float32Array, isOpen: Uint8Array, size: Vec3): void {
  const [width, height, depth] = size.map((points) => points / 2);
  const [area, kept] = [width * height, 2 * REACH + 1];
  const kernels = networkKernels();
  const [list, taps, ...arrays] = arraysIn(kernels.memory, 0, [
    area + 4,
    CELL.length,
    ...LAYERS.map(weightCount),
    ...[CELL.length, ...LAYERS.map(({ outputs }) => outputs)].map((channels) => kept * area * channels),
  ]);
  weights.forEach((layer, n) => arrays[n].set(layer));
  const rings = arrays.slice(LAYERS.length);
  const planeOf = (ring: Float32Array, k: number): Float32Array =>
    ring.subarray(((k % kept) * ring.length) / kept, (((k % kept) + 1) * ring.length) / kept);
  const corners = Int32Array.from(CELL, ([i, j, k]) => i + size[0] * (j + size[1] * k));
  const firsts = Int32Array.from(range(area), (cell) => 2 * (cell % width) + 2 * size[0] * Math.floor(cell / width));
  const open: number[][] = [];
  for (let front = 0; front < depth + REACH * LAYERS.length; front++) {
    const [input, start] = [planeOf(rings[0], front), 8 * area * front];
    open.push([]);
    for (let cell = 0; cell < area && front < depth; cell++) {
      if (isOpen[start + firsts[cell]]) open[front].push(cell);
      for (let n = 0; n < 8; n++) input[8 * cell + n] = values[start + firsts[cell] + corners[n]];
    }
    LAYERS.forEach((layer, n) => {
      const k = front - REACH * (n + 1);
      if (k < 0) return;
      const count = listCells(list, open[k], open[k][0]);
      const steps = layer.taps.map(([di, dj, dk]) => di + width * dj + area * ((k + dk) % kept));
      listCells(taps, steps, 0);
      const [target, source] = [planeOf(rings[n + 1], k).fill(0).byteOffset, rings[n].byteOffset];
      const shape = [steps.length, arrays[n].byteOffset, layer.inputs, layer.outputs, floorOf(layer)];
      kernels.applyLayer(target, source, list.byteOffset, count, taps.byteOffset, ...shape);
    });
    const k = front - REACH * LAYERS.length;
    if (k < 0) continue;
    const [scores, plane] = [planeOf(rings[LAYERS.length], k), values.subarray(8 * area * k, 8 * area * (k + 1))];
    plane.fill(0);
    for (const cell of open[k]) {
      for (let n = 0; n < 8; n++) {
        const score = scores[8 * cell + n];
        if (score > -7) plane[firsts[cell] + corners[n]] = 1 / (1 + Math.exp(-score));
      }
    }
  }
}
