/** Fits one network by backpropagation and Adam. */
import { max, range } from 'd3-array';
import { seededRandom } from '../../../../core/random';
import type { Random } from '../../../../core/random';
import { weightCount } from '../../../../workers/imaging/networks/convolution';
import { FEATURE_COUNT, SEEMING_LOSS } from '../../../../workers/vessels/lumen/grading/features';
import type { PackedMatrix } from '../../../../workers/vessels/lumen/grading/grader';
import { GAP, LAYERS, OUTPUT_COUNT, Pass, WIDTH } from '../../../../workers/vessels/lumen/grading/network';
import { Adam } from '../../networks/adam';
import { Backpropagation } from '../../networks/backpropagation';
import { TARGET_COUNT } from './examples';
import type { Example } from './examples';
import { fillSlopes } from './slopes';
import type { Emphasis } from './slopes';

export interface Training extends Emphasis {
  steps: number;
  rate: number;
  decay: number;
  /** In spreads of each feature: what is added to each section, and to each artery as a whole. */
  noise: number;
  offset: number;
  strangeness: number;
}

/** An example with its features as the network takes them. */
export type Drawn = Example & { inputs: Float32Array };

const ROWS = 1024;
/** Where an artery is cut off to fit, the sections this near to the cut teach nothing. */
const CUT_SECTIONS = 16;
const NORMALS = Float32Array.from({ length: 100_003 + FEATURE_COUNT }, seededRandom(3).normal);

/** A pass that can also be run backwards, which adds the cost's slope by each weight to `gradients`. */
export class TrainingPass extends Pass {
  /** The cost's slope by each output. */
  readonly slopes: Float32Array;
  readonly gradients: Float32Array[];
  private readonly spare: Float32Array[];

  constructor(
    rows: number,
    readonly layers = new Backpropagation(rows, [
      ...Pass.lengthsFor(rows),
      ...LAYERS.map(weightCount),
      ...[rows * OUTPUT_COUNT, rows * WIDTH, rows * WIDTH, 2 * weightCount(LAYERS[1])],
    ]),
  ) {
    super(layers);
    this.gradients = layers.arrays.slice(0, LAYERS.length);
    [this.slopes, ...this.spare] = layers.arrays.slice(LAYERS.length);
  }

  runBackwards(): void {
    const { layers, weights, gradients, inputs } = this;
    const [byState, byInput, transposed] = this.spare;
    byState.fill(0);
    for (let n = LAYERS.length - 1; n >= 0; n--) {
      const errors = n === LAYERS.length - 1 ? this.slopes : byState;
      layers.addSlopes(LAYERS[n], gradients[n], inputs[n], errors);
      if (n === 0) return;
      layers.passBack(LAYERS[n], weights[n], errors, byInput, transposed);
      layers.addGated(byState, byInput, inputs[n]);
    }
  }
}

function addNoisy(into: Float32Array, { inputs, lesions }: Drawn, training: Training, { uniform }: Random): void {
  const { noise, offset, strangeness } = training;
  const anywhere = (): number => Math.floor(uniform() * (NORMALS.length - FEATURE_COUNT));
  const shared = anywhere();
  let [patch, length, size, at] = [0, 0, 0, 0];
  for (let row = 0, section = 0; row < into.length; row += FEATURE_COUNT, section++, at++) {
    if (at >= length) [patch, length, size, at] = [anywhere(), 10 + 40 * uniform(), strangeness * uniform(), 0];
    let clear = 1;
    for (const { first, last } of lesions)
      clear = Math.min(clear, Math.max(0, first - section - 6, section - last - 6) / 8);
    const strange = clear * size * Math.sin((Math.PI * at) / length);
    for (let n = 1, own = anywhere(); n < FEATURE_COUNT; n++)
      into[row + n] =
        inputs[row + n] + noise * NORMALS[own + n] + offset * NORMALS[shared + n] + strange * NORMALS[patch + n];
  }
}

function findGradients(pass: TrainingPass, draw: () => Drawn, training: Training, random: Random): void {
  const placed: { example: Drawn; from: number; count: number }[] = [];
  for (let from = GAP; from < ROWS - GAP - 2 * CUT_SECTIONS;) {
    const example = draw();
    const count = Math.min(ROWS - GAP - from, example.referenceMm.length);
    addNoisy(pass.inputs[0].subarray(from * FEATURE_COUNT, (from + count) * FEATURE_COUNT), example, training, random);
    placed.push({ example, from, count });
    from += count + GAP;
  }
  const rows = placed.flatMap(({ from, count }) => range(from, from + count));
  pass.layers.workOn(rows.slice(rows.length % 4));
  pass.run();
  pass.slopes.fill(0);
  for (const { example, from, count } of placed) {
    const { targets, features, referenceMm } = example;
    for (let n = 0; n < count - (count < referenceMm.length ? CUT_SECTIONS : 0); n++) {
      if (referenceMm[n] < 1.3) continue;
      const row = (from + n) * OUTPUT_COUNT;
      const seemingLoss = features[n * FEATURE_COUNT + SEEMING_LOSS];
      fillSlopes(
        pass.slopes.subarray(row),
        pass.outputs.subarray(row),
        targets.subarray(n * TARGET_COUNT),
        seemingLoss,
        referenceMm[n],
        training,
      );
    }
  }
  pass.runBackwards();
}

function packed(weights: Float32Array): PackedMatrix {
  const scale = Number(((max(weights, Math.abs) ?? 1) / 32_000).toPrecision(3));
  const wholes = Int16Array.from(weights, (weight) => Math.round(weight / scale));
  return { scale, base64: Buffer.from(wholes.buffer).toString('base64') };
}

export function trained(draw: () => Drawn, training: Training, random: Random): PackedMatrix[] {
  const { steps, decay } = training;
  const pass = new TrainingPass(ROWS);
  LAYERS.forEach(({ inputs, outputs }, layer) => {
    const deviation = (layer === 0 ? 0.7 : layer < LAYERS.length - 1 ? 0.25 : 0.05) / Math.sqrt(inputs);
    const weights = pass.weights[layer];
    for (let n = 0; n < weights.length - outputs; n++) weights[n] = deviation * random.normal();
  });
  const optimisers = pass.weights.map((weights, n) => new Adam(weights, pass.gradients[n]));
  for (let step = 1; step <= steps; step++) {
    findGradients(pass, draw, training, random);
    const rate = training.rate * Math.min(step / 200, 1 - step / steps);
    for (const optimiser of optimisers) optimiser.step(rate);
    // Adam would scale a decay that was added to the slopes.
    for (const weights of pass.weights) for (let n = 0; n < weights.length; n++) weights[n] *= 1 - rate * decay;
  }
  return pass.weights.map(packed);
}
