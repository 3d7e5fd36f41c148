import { range } from 'd3-array';
import { expect, it } from 'vitest';
import type { Vec3 } from '../../../../core/geometry/vec3';
import { seededRandom } from '../../../../core/random';
import { weightCount } from '../../../../workers/imaging/networks/convolution';
import { applyNetwork, CELL, floorOf, LAYERS } from '../../../../workers/vessels/paths/network';

it('gives, plane by plane, what a plain convolution of the open cells gives', () => {
  const { normal, uniform } = seededRandom(1);
  const size: Vec3 = [16, 18, 26];
  const offsetOf = ([i, j, k]: Vec3, [di, dj, dk]: Vec3): number =>
    2 * i + di + size[0] * (2 * j + dj + size[1] * (2 * k + dk));
  const weights = LAYERS.map((layer) => range(weightCount(layer)).map(() => 0.1 * normal()));
  const values = Float32Array.from({ length: size[0] * size[1] * size[2] }, uniform);
  const all = range(13).flatMap((k) => range(9).flatMap((j) => range(8).map((i): Vec3 => [i, j, k])));
  const open = all.filter((cell) => cell.every((at, axis) => at >= 2 && at < size[axis] / 2 - 2) && uniform() < 0.8);
  const isOpen = new Uint8Array(values.length);
  for (const cell of open) isOpen[offsetOf(cell, CELL[0])] = 1;

  let channels = new Map(all.map((cell) => [cell.join(), CELL.map((corner) => values[offsetOf(cell, corner)])]));
  LAYERS.forEach((layer, n) => {
    const outputsAt = ([i, j, k]: Vec3): number[] => {
      const read = layer.taps.flatMap(
        ([di, dj, dk]) => channels.get([i + di, j + dj, k + dk].join()) ?? new Array<number>(layer.inputs).fill(0),
      );
      return range(layer.outputs).map((output) =>
        Math.max(
          floorOf(layer),
          [...read, 1].reduce((sum, value, at) => sum + value * weights[n][at * layer.outputs + output], 0),
        ),
      );
    };
    channels = new Map(open.map((cell) => [cell.join(), outputsAt(cell)]));
  });

  applyNetwork(weights, values, isOpen, size);
  const errors = all.flatMap((cell) =>
    CELL.map((corner, n) => {
      const score = channels.get(cell.join())?.[n] ?? -Infinity;
      return Math.abs(values[offsetOf(cell, corner)] - 1 / (1 + Math.exp(-score)));
    }),
  );
  expect(Math.max(...errors)).toBeLessThan(1e-3);
});
