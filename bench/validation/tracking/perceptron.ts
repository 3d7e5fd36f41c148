import { range, shuffler } from 'd3-array';
import { seededRandom } from '../../../core/random';
import { probability } from '../../../core/statistics';
import type { Perceptron } from '../../../workers/cardiac/tracking/scoring-model';
import { weightCount } from '../../../workers/imaging/networks/convolution';
import { Adam } from '../networks/adam';
import { Backpropagation } from '../networks/backpropagation';

export interface Example {
  features: ArrayLike<number>;
  isTrue: boolean;
  weight: number;
}

export interface FitOptions {
  /** A multiple of 8. */
  units: number;
  /** Examples shown in all. */
  draws: number;
  /** Weight decay, and the noise added to each feature in its standard deviations. Both keep the fit general. */
  decay: number;
  noise: number;
}

const BATCH = 128;
const RATE = 0.008;

/** Fits a perceptron by Adam on the cross-entropy. Examples are drawn in proportion to their weights. */
export function fitPerceptron(examples: readonly Example[], { units, draws, decay, noise }: FitOptions): Perceptron {
  const random = seededRandom(1);
  const count = examples[0].features.length;
  const total = examples.reduce((sum, { weight }) => sum + weight, 0);
  const drawn: Example[] = [];
  let owed = 0;
  for (const example of examples) for (owed += (draws * example.weight) / total; owed >= 1; owed--) drawn.push(example);
  shuffler(random.uniform)(drawn);

  const some = drawn.slice(0, 5000);
  const average = (value: (features: ArrayLike<number>) => number): number =>
    some.reduce((sum, { features }) => sum + value(features), 0) / some.length;
  const means = Array.from({ length: count }, (_, n) => average((features) => features[n]));
  const spreads = means.map((middle, n) => Math.sqrt(average((features) => (features[n] - middle) ** 2) + 0.002));
  const normals = Float64Array.from({ length: 10_007 + count }, random.normal);

  // The hidden layer is a convolution with one tap, and each example of a batch is a cell.
  const inputs = 4 * Math.ceil(count / 4);
  const hiddenLayer = { taps: [0], inputs, outputs: units };
  const [size, batchSize] = [weightCount(hiddenLayer), BATCH * units];
  const lengths = [BATCH * inputs, batchSize, batchSize, size, size, units + 1, units + 1];
  const layers = new Backpropagation(BATCH, lengths);
  const [input, hidden, errors, weights, slopes, output, outputSlopes] = layers.arrays;
  layers.workOn(range(BATCH));
  for (const layer of [weights, output]) layer.set(layer.map(() => random.normal() / Math.sqrt(count)));
  const optimisers = [new Adam(weights, slopes, BATCH * decay), new Adam(output, outputSlopes, BATCH * decay)];
  for (let first = 0; first + BATCH <= drawn.length; first += BATCH) {
    for (let cell = 0; cell < BATCH; cell++) {
      const { features } = drawn[first + cell];
      const from = ((first + cell) * 613) % 10_007;
      for (let n = 0; n < count; n++)
        input[cell * inputs + n] = (features[n] - means[n]) / spreads[n] + noise * normals[from + n];
    }
    layers.apply(hiddenLayer, weights, input, hidden, 0);
    for (let cell = 0, at = 0; cell < BATCH; cell++, at += units) {
      let score = output[units];
      for (let unit = 0; unit < units; unit++) score += output[unit] * hidden[at + unit];
      const error = probability(score) - +drawn[first + cell].isTrue;
      outputSlopes[units] += error;
      for (let unit = 0; unit < units; unit++) {
        outputSlopes[unit] += error * hidden[at + unit];
        errors[at + unit] = hidden[at + unit] > 0 ? error * output[unit] : 0;
      }
    }
    layers.addSlopes(hiddenLayer, slopes, input, errors);
    for (const optimiser of optimisers) optimiser.step(RATE * Math.min(first / 3000, 1 - first / drawn.length));
  }

  const short = (value: number): number => +value.toFixed(3);
  const alive = range(units).filter((unit) => short(output[unit]) !== 0);
  return {
    hidden: alive.map((unit) => {
      const own = spreads.map((spread, n) => weights[n * units + unit] / spread);
      return [...own, own.reduce((bias, slope, n) => bias - slope * means[n], weights[inputs * units + unit])].map(
        short,
      );
    }),
    output: [...alive, units].map((unit) => short(output[unit])),
  };
}
