import { range, sum } from 'd3-array';
import { expect, it } from 'vitest';
import { TrainingPass } from '../../../../bench/validation/stenosis/fitting/train';
import { seededRandom } from '../../../../core/random';
import { weightCount } from '../../../../workers/imaging/networks/convolution';
import { FEATURE_COUNT } from '../../../../workers/vessels/lumen/grading/features';
import { GAP, LAYERS, outputsOf } from '../../../../workers/vessels/lumen/grading/network';

const SECTIONS = 36;
const { normal } = seededRandom(1);
const weights = LAYERS.map((layer) => Float32Array.from(range(weightCount(layer)), () => 0.08 * normal()));
const features = range(SECTIONS).map(() => range(FEATURE_COUNT).map(() => normal()));

function plainOutputs(own: ArrayLike<number>[]): number[] {
  const convolved = (n: number, rows: number[][]) =>
    rows.map((_, row) => {
      const { taps, inputs, outputs } = LAYERS[n];
      const read = [...taps.flatMap((step) => rows[row + step] ?? Array<number>(inputs).fill(0)), 1];
      return range(outputs).map((output) => sum(read, (value, at) => value * own[n][at * outputs + output]));
    });
  const rectified = (rows: number[][]) => rows.map((row) => row.map((value) => Math.max(0, value)));
  let state = convolved(0, features);
  for (const n of range(1, LAYERS.length - 1))
    state = convolved(n, rectified(state)).map((row, at) => row.map((value, channel) => value + state[at][channel]));
  return convolved(LAYERS.length - 1, rectified(state)).flat();
}

it('gives what plain convolutions along the artery give', () => {
  const outputs = outputsOf([weights], Float32Array.from(features.flat()));
  expect(Math.max(...plainOutputs(weights).map((value, n) => Math.abs(value - outputs[n])))).toBeLessThan(1e-4);
});

it('is fitted by the slopes that finite differences give', () => {
  const pass = new TrainingPass(SECTIONS + 2 * GAP);
  weights.forEach((layer, n) => pass.weights[n].set(layer));
  pass.inputs[0].set(features.flat(), GAP * FEATURE_COUNT);
  pass.layers.workOn(range(GAP, GAP + SECTIONS));
  pass.run();
  pass.slopes.fill(1);
  pass.runBackwards();
  const plain = sum(plainOutputs(weights));
  weights.forEach(({ length }, layer) => {
    for (const at of [5, length - 3]) {
      const nudged = weights.map((own) => Array.from(own));
      nudged[layer][at] += 1e-6;
      expect(pass.gradients[layer][at]).toBeCloseTo((sum(plainOutputs(nudged)) - plain) / 1e-6, 2);
    }
  });
});
