/** A small convolutional network on cells of 2×2×2 points, which gives the log odds that each point is on a centreline. */
import { range } from 'd3-array';
import { cornersBetween } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { probability } from '../../../core/statistics';
import { Convolution, weightCount } from '../../imaging/networks/convolution';
import type { Layer } from '../../imaging/networks/convolution';

export const CELL: Vec3[] = cornersBetween([0, 0, 0], [1, 1, 1]);
const WIDTH = 24;

const star = (reach: number): Layer<Vec3> => ({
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

export const LAYERS: Layer<Vec3>[] = [
  { taps: CELL, inputs: CELL.length, outputs: WIDTH },
  ...[1, 1, 2, 1].map(star),
  { taps: cornersBetween([-1, -1, -1], [0, 0, 0]), inputs: WIDTH, outputs: CELL.length },
];

/** The last layer alone has no rectifier. */
export const floorOf = (layer: Layer<Vec3>): number => (layer === LAYERS.at(-1) ? -Infinity : 0);

/** No tap reaches further, in cells. */
export const REACH = 2;

/**
 * Replaces each value of a lattice by the network's probability there. Only the cells whose first point is open are
 * worked out, and the rest become 0. Each layer follows the one before it through the planes, and keeps just the last few.
 */
export function applyNetwork(weights: number[][], values: Float32Array, isOpen: Uint8Array, size: Vec3): void {
  const [width, height, depth] = size.map((points) => points / 2);
  const [area, kept] = [width * height, 2 * REACH + 1];
  const convolution = new Convolution(area, [
    ...LAYERS.map(weightCount),
    ...[CELL.length, ...LAYERS.map(({ outputs }) => outputs)].map((channels) => kept * area * channels),
  ]);
  const { arrays } = convolution;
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
      convolution.workOn(open[k]);
      const taps = layer.taps.map(([di, dj, dk]) => di + width * dj + area * ((k + dk) % kept));
      convolution.apply({ ...layer, taps }, arrays[n], rings[n], planeOf(rings[n + 1], k), floorOf(layer));
    });
    const k = front - REACH * LAYERS.length;
    if (k < 0) continue;
    const [scores, plane] = [planeOf(rings[LAYERS.length], k), values.subarray(8 * area * k, 8 * area * (k + 1))];
    plane.fill(0);
    for (const cell of open[k]) {
      for (let n = 0; n < 8; n++) {
        const score = scores[8 * cell + n];
        if (score > -7) plane[firsts[cell] + corners[n]] = probability(score);
      }
    }
  }
}
