/** The layers of a small neural network, on a list of cells. A cell's channels lie together. */
import { compiledKernel } from '../../runtime/files/built-file';
import { arraysIn } from '../filters/simd';

/** It has a multiple of 4 inputs, and of 8 outputs. */
export interface Layer<Tap = number> {
  /** The steps to the cells that it reads. */
  taps: readonly Tap[];
  inputs: number;
  outputs: number;
}

type Kernel = (...addressesAndCounts: number[]) => void;

/** The functions of native-assets/kernels/network.ts. */
export type NetworkKernels = Record<'applyLayer' | 'addSlopes' | 'addGated', Kernel> & { memory: WebAssembly.Memory };

export const networkKernels = (): NetworkKernels =>
  new WebAssembly.Instance(compiledKernel('network')).exports as NetworkKernels;

/** The weights are ordered by tap, input and output, and the biases follow them. */
export const weightCount = ({ taps, inputs, outputs }: Layer<unknown>): number => (taps.length * inputs + 1) * outputs;

const MOST_TAPS = 8;

const asIntegers = ({ buffer, byteOffset, length }: Float32Array): Int32Array =>
  new Int32Array(buffer, byteOffset, length);

/** Only the newest one on the same `kernels` is valid, since it takes over their memory. */
export class Convolution {
  /** One of each of `lengths`. The layers work on these alone. */
  readonly arrays: Float32Array[];
  protected readonly cells: Int32Array;
  protected count = 0;
  private readonly taps: Int32Array;

  constructor(
    mostCells: number,
    lengths: number[],
    protected readonly kernels: NetworkKernels = networkKernels(),
  ) {
    const [cells, taps, ...arrays] = arraysIn(kernels.memory, 0, [mostCells + 3, MOST_TAPS, ...lengths]);
    [this.cells, this.taps, this.arrays] = [asIntegers(cells), asIntegers(taps), arrays];
  }

  /** The kernel takes four cells at a time, so the first is repeated to fill the last four. */
  workOn(cells: readonly number[]): void {
    this.count = 4 * Math.ceil(cells.length / 4);
    this.cells.fill(cells[0], 0, this.count).set(cells);
  }

  protected argumentsOf({ taps, inputs, outputs }: Layer, weights: Float32Array): number[] {
    this.taps.set(taps);
    return [this.taps.byteOffset, taps.length, weights.byteOffset, inputs, outputs];
  }

  /** The other cells of `target` become 0. A `floor` of 0 makes it a rectified layer. */
  apply(layer: Layer, weights: Float32Array, source: Float32Array, target: Float32Array, floor = -Infinity): void {
    const where = [target.fill(0).byteOffset, source.byteOffset, this.cells.byteOffset, this.count];
    this.kernels.applyLayer(...where, ...this.argumentsOf(layer, weights), floor);
  }

  /** Adds those `values` whose gate is above 0. With the values as their own gates, it is a rectifier. */
  addGated(sums: Float32Array, values: Float32Array, gates: Float32Array): void {
    this.kernels.addGated(sums.byteOffset, values.byteOffset, gates.byteOffset, sums.length);
  }
}
