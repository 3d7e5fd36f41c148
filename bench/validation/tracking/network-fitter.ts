import { range } from 'd3-array';
import { seededRandom } from '../../../core/random';
import type { Random } from '../../../core/random';
import { probability } from '../../../workers/vessels/tracking/selection';
import { arraysIn } from '../../../workers/imaging/filters/simd';
import { CELL, floorOf, LAYERS, listCells, networkKernels, weightCount } from '../../../workers/vessels/paths/network';
import { Adam } from './adam';
import { drawCube, SIDE } from './cubes';
import type { Cube, CubeSource } from './cubes';

/** Slopes are summed over this many cells at a time, which stay in the cache. */
const CHUNK = 128;
const BATCH = 4;
const RATE = 0.002;
/** Drawing a cube takes as long as learning from it, so this many are kept and shown again. */
const KEPT = 300;

class NetworkFitter {
  private readonly input: Float32Array;
  readonly weights: Float32Array[];
  private readonly kernels = networkKernels();
  private readonly slopes: Float32Array[];
  private readonly values: Float32Array[];
  private readonly errors: Float32Array[];
  private readonly list: Float32Array;
  private readonly taps: Float32Array;
  private readonly transposed: Float32Array;
  private readonly optimisers: Adam[];

  constructor(random: Random) {
    const counts = LAYERS.map(weightCount);
    const sizes = LAYERS.map(({ outputs }) => SIDE ** 3 * outputs);
    const lengths = [SIDE ** 3 * CELL.length, SIDE ** 3, CELL.length, 2 * Math.max(...counts)];
    const arrays = arraysIn(this.kernels.memory, 0, [...lengths, ...counts, ...counts, ...sizes, ...sizes]);
    [this.input, this.list, this.taps, this.transposed] = arrays.splice(0, lengths.length);
    [this.weights, this.slopes, this.values, this.errors] = range(4).map(() => arrays.splice(0, LAYERS.length));
    this.optimisers = this.weights.map((weights, n) => new Adam(weights, this.slopes[n]));
    LAYERS.forEach(({ taps, inputs, outputs }, n) => {
      const [weights, reads] = [this.weights[n], taps.length * inputs];
      // A middle layer starts as nearly the identity, so that depth does not slow the fit.
      const isMiddle = n > 0 && n < LAYERS.length - 1;
      for (let at = 0; at < reads * outputs; at++)
        weights[at] = ((isMiddle ? 0.5 : 1) * random.normal()) / Math.sqrt(reads);
      for (let channel = 0; isMiddle && channel < inputs; channel++) weights[channel * (outputs + 1)] += 0.8;
      weights.fill(n < LAYERS.length - 1 ? 0.1 : -5, reads * outputs);
    });
  }

  private listTaps(n: number, sign: number): number[] {
    const steps = LAYERS[n].taps.map(([i, j, k]) => sign * (i + SIDE * (j + SIDE * k)));
    listCells(this.taps, steps, 0);
    return [this.taps.byteOffset, steps.length];
  }

  /** Adds to the slopes those of the cross-entropy of a cube. */
  learn({ input, target, cells }: Cube): void {
    this.input.set(input);
    const [scores, errors] = [this.forwards(cells), this.errors[LAYERS.length - 1].fill(0)];
    for (const cell of cells) {
      for (let at = CELL.length * cell; at < CELL.length * (cell + 1); at++)
        if (target[at] > 0 || (target[at] === 0 && scores[at] > -9)) errors[at] = probability(scores[at]) - target[at];
    }
    this.backwards(cells.length);
  }

  private forwards(cells: number[]): Float32Array {
    const { kernels, list, values, weights } = this;
    const count = listCells(list, cells, 0);
    LAYERS.forEach((layer, n) => {
      const [target, source] = [values[n].fill(0).byteOffset, (values[n - 1] ?? this.input).byteOffset];
      const shape = [weights[n].byteOffset, layer.inputs, layer.outputs, floorOf(layer)];
      kernels.applyLayer(target, source, list.byteOffset, count, ...this.listTaps(n, 1), ...shape);
    });
    return values[LAYERS.length - 1];
  }

  private backwards(count: number): void {
    const { kernels, list, values, weights, errors, slopes, transposed } = this;
    for (let n = LAYERS.length - 1; n >= 0; n--) {
      const { taps, inputs, outputs } = LAYERS[n];
      const [error, source] = [errors[n].byteOffset, (values[n - 1] ?? this.input).byteOffset];
      const shape = [...this.listTaps(n, 1), slopes[n].byteOffset, inputs, outputs];
      for (let from = 0; from < count; from += CHUNK)
        kernels.addSlopes(error, source, list.byteOffset + 4 * from, Math.min(CHUNK, count - from), ...shape);
      if (n === 0) return;
      transposed.fill(0);
      for (let tap = 0, at = 0; tap < taps.length; tap++) {
        for (let input = 0; input < inputs; input++)
          for (let output = 0; output < outputs; output++)
            transposed[(tap * outputs + output) * inputs + input] = weights[n][at++];
      }
      const back = [...this.listTaps(n, -1), transposed.byteOffset, outputs, inputs, -Infinity];
      kernels.applyLayer(errors[n - 1].byteOffset, error, list.byteOffset, count, ...back);
      kernels.gateErrors(errors[n - 1].byteOffset, source, values[n - 1].length);
    }
  }

  step(rate: number): void {
    for (const optimiser of this.optimisers) optimiser.step(rate);
  }
}

/** Fits the network on `count` cubes, as many from each group, from nothing or from the weights of an earlier fit. */
export function fitNetwork(groups: readonly CubeSource[][], count: number, start: number[][] = []): number[][] {
  const random = seededRandom(count);
  const anyOf = <Item>(items: readonly Item[]): Item => items[Math.floor(random.uniform() * items.length)];
  const fitter = new NetworkFitter(random);
  start.forEach((weights, n) => fitter.weights[n].set(weights));
  const drawn = (n: number): Cube => drawCube(anyOf(groups[n % groups.length]), random);
  const cubes = range(KEPT).map(drawn);
  for (let n = 1; n <= count; n++) {
    if (n % 3 === 0) cubes[(n / 3) % KEPT] = drawn(n / 3);
    fitter.learn(anyOf(cubes));
    if (n % BATCH === 0) fitter.step(RATE * Math.min(n / 400, 1, 1.5 * (1 - n / count)));
  }
  return fitter.weights.map((weights) => Array.from(weights, (weight) => +weight.toFixed(3)));
}
