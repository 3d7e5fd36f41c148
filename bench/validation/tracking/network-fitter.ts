import { range } from 'd3-array';
import { seededRandom } from '../../../core/random';
import type { Random } from '../../../core/random';
import { probability } from '../../../core/statistics';
import { weightCount } from '../../../workers/imaging/networks/convolution';
import type { Layer } from '../../../workers/imaging/networks/convolution';
import { CELL, floorOf, LAYERS } from '../../../workers/vessels/paths/network';
import { Adam } from '../networks/adam';
import { Backpropagation } from '../networks/backpropagation';
import { drawCube, SIDE } from './cubes';
import type { Cube, CubeSource } from './cubes';

const BATCH = 4;
const RATE = 0.002;
/** Drawing a cube takes as long as learning from it, so this many are kept and shown again. */
const KEPT = 300;

const IN_CUBE: Layer[] = LAYERS.map((layer) => ({
  ...layer,
  taps: layer.taps.map(([i, j, k]) => i + SIDE * (j + SIDE * k)),
}));

class NetworkFitter {
  readonly weights: Float32Array[];
  private readonly layers: Backpropagation;
  private readonly input: Float32Array;
  private readonly slopes: Float32Array[];
  private readonly values: Float32Array[];
  private readonly errors: Float32Array[];
  private readonly ungated: Float32Array;
  private readonly transposed: Float32Array;
  private readonly optimisers: Adam[];

  constructor(random: Random) {
    const counts = LAYERS.map(weightCount);
    const sizes = LAYERS.map(({ outputs }) => SIDE ** 3 * outputs);
    const lengths = [SIDE ** 3 * CELL.length, Math.max(...sizes), 2 * Math.max(...counts)];
    this.layers = new Backpropagation(SIDE ** 3, [...lengths, ...counts, ...counts, ...sizes, ...sizes]);
    const { arrays } = this.layers;
    [this.input, this.ungated, this.transposed] = arrays.splice(0, lengths.length);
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

  /** Adds to the slopes those of the cross-entropy of a cube. */
  learn({ input, target, cells }: Cube): void {
    const { layers, weights, slopes, values, errors, ungated } = this;
    const sources = [this.input, ...values];
    this.input.set(input);
    layers.workOn(cells);
    IN_CUBE.forEach((layer, n) => layers.apply(layer, weights[n], sources[n], values[n], floorOf(LAYERS[n])));
    const [scores, misses] = [values[LAYERS.length - 1], errors[LAYERS.length - 1].fill(0)];
    for (const cell of cells) {
      for (let at = CELL.length * cell; at < CELL.length * (cell + 1); at++)
        if (target[at] > 0 || (target[at] === 0 && scores[at] > -9)) misses[at] = probability(scores[at]) - target[at];
    }
    for (let n = LAYERS.length - 1; n >= 0; n--) {
      layers.addSlopes(IN_CUBE[n], slopes[n], sources[n], errors[n]);
      if (n === 0) return;
      layers.passBack(IN_CUBE[n], weights[n], errors[n], ungated, this.transposed);
      layers.addGated(errors[n - 1].fill(0), ungated, sources[n]);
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
