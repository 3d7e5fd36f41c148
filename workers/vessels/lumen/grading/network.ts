/**
 * A network of convolutions along an artery. Each section's features are mixed into a state. Each layer then adds to it
 * what the rectified states say at that section and at one to either side, ever further off.
 */
import { range } from 'd3-array';
import { Convolution, networkKernels, weightCount } from '../../../imaging/networks/convolution';
import type { Layer, NetworkKernels } from '../../../imaging/networks/convolution';
import { FEATURE_COUNT } from './features';

/** In sections. Together they see 16 mm to either side. */
const REACHES = [1, 2, 4, 8, 16, 1];
/** So many empty rows lie before and after each artery. */
export const GAP = Math.max(...REACHES);
export const WIDTH = 32;
export const OUTPUT_COUNT = 16;

export const LAYERS: Layer[] = [
  { taps: [0], inputs: FEATURE_COUNT, outputs: WIDTH },
  ...REACHES.map((reach) => ({ taps: [-reach, 0, reach], inputs: WIDTH, outputs: WIDTH })),
  { taps: [0], inputs: WIDTH, outputs: OUTPUT_COUNT },
];

/** The arrays of one run, with a row for each section. */
export class Pass {
  readonly weights: Float32Array[];
  /** What each layer reads: the features, and then the rectified states. */
  readonly inputs: Float32Array[];
  readonly outputs: Float32Array;
  private readonly state: Float32Array;
  private readonly added: Float32Array;

  static lengthsFor(rows: number): number[] {
    const channels = [...LAYERS.map(({ inputs }) => inputs), OUTPUT_COUNT, WIDTH, WIDTH];
    return [...LAYERS.map(weightCount), ...channels.map((count) => rows * count)];
  }

  /** It takes its arrays from those of `convolution`. */
  constructor(private readonly convolution: Convolution) {
    const take = (count: number): Float32Array[] => convolution.arrays.splice(0, count);
    [this.weights, this.inputs] = [take(LAYERS.length), take(LAYERS.length)];
    [this.outputs, this.state, this.added] = take(3);
  }

  run(): void {
    const { convolution, weights, inputs, state, added } = this;
    state.fill(0);
    LAYERS.forEach((layer, n) => {
      const isLast = n === LAYERS.length - 1;
      convolution.apply(layer, weights[n], inputs[n], isLast ? this.outputs : added);
      if (isLast) return;
      for (let at = 0; at < state.length; at++) state[at] += added[at];
      convolution.addGated(inputs[n + 1].fill(0), state, state);
    });
  }
}

let kernels: NetworkKernels | undefined;

/** The mean outputs of several networks for one artery, a row for each section. */
export function outputsOf(networks: Float32Array[][], features: Float32Array): Float32Array {
  const count = features.length / FEATURE_COUNT;
  const convolution = new Convolution(count, Pass.lengthsFor(count + 2 * GAP), (kernels ??= networkKernels()));
  const pass = new Pass(convolution);
  convolution.workOn(range(GAP, GAP + count));
  pass.inputs[0].set(features, GAP * FEATURE_COUNT);
  const outputs = new Float32Array(count * OUTPUT_COUNT);
  for (const weights of networks) {
    weights.forEach((layer, n) => pass.weights[n].set(layer));
    pass.run();
    for (let n = 0; n < outputs.length; n++) outputs[n] += pass.outputs[GAP * OUTPUT_COUNT + n] / networks.length;
  }
  return outputs;
}
