import { Convolution } from '../../../workers/imaging/networks/convolution';
import type { Layer } from '../../../workers/imaging/networks/convolution';

/** Slopes are summed over this many cells at a time, which stay in the cache. */
const CHUNK = 128;

/** Layers that can also be run backwards. Give it a multiple of 4 cells, or the first will count more than once. */
export class Backpropagation extends Convolution {
  /** Adds the cost's slope by each weight, given its slope by each output (the `errors`). */
  addSlopes(layer: Layer, slopes: Float32Array, source: Float32Array, errors: Float32Array): void {
    const shape = this.argumentsOf(layer, slopes);
    for (let from = 0; from < this.count; from += CHUNK) {
      const cells = [this.cells.byteOffset + 4 * from, Math.min(CHUNK, this.count - from)];
      this.kernels.addSlopes(errors.byteOffset, source.byteOffset, ...cells, ...shape);
    }
  }

  /** Gives the errors of the layer's inputs. `transposed` is room for twice its weights. */
  passBack(
    { taps, inputs, outputs }: Layer,
    weights: Float32Array,
    errors: Float32Array,
    target: Float32Array,
    transposed: Float32Array,
  ): void {
    transposed.fill(0);
    for (let tap = 0, at = 0; tap < taps.length; tap++) {
      for (let input = 0; input < inputs; input++)
        for (let output = 0; output < outputs; output++)
          transposed[(tap * outputs + output) * inputs + input] = weights[at++];
    }
    this.apply({ taps: taps.map((step) => -step), inputs: outputs, outputs: inputs }, transposed, errors, target);
  }
}
