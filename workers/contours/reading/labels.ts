import { InputError } from '../../../core/errors';
import { appendRun } from '../../../core/image/rows';
import type { Runs } from '../../../core/image/runs';
import { formatCount, LIMITS } from '../../../core/limits';
import { bufferOf } from '../../formats/bytes';
import type { Samples } from '../../formats/samples';

/** NIfTI's scaling leaves whole numbers this far off. */
const WHOLE_TOLERANCE = 0.01;
/** With more values than this, changing at nearly every voxel, it is a picture. */
const MOST_SCATTERED_LABELS = 64;
const LEAST_MEAN_RUN = 1.5;
const BLOCK_VOXELS = 2 ** 12;
const ZEROS = Buffer.alloc(8 * BLOCK_VOXELS);

/** Collects the voxels of each value but 0, piece by piece. Probabilities count as 1 from a half. */
export class LabelRuns {
  private readonly labels = new Map<number, number[]>();
  private runCount = 0;
  private voxelCount = 0;
  private hasFractions = false;

  /** Each value is multiplied by `slope`. */
  constructor(
    private readonly path: string,
    private readonly slope = 1,
  ) {}

  /** Pieces must come in order. `offset` is where the first of `values` lies. */
  add(values: Samples, offset = 0): this {
    const bytes = bufferOf(values);
    const width = values.BYTES_PER_ELEMENT;
    for (let first = 0; first < values.length; first += BLOCK_VOXELS) {
      const limit = Math.min(values.length, first + BLOCK_VOXELS);
      // Most of a mask is empty, and a comparison of memory is far quicker than a loop.
      if (bytes.compare(ZEROS, 0, (limit - first) * width, first * width, limit * width) === 0) continue;
      for (let start = first, end = first; start < limit; start = end) {
        const value = values[start];
        do end++;
        while (end < limit && values[end] === value);
        if (value !== 0) this.addRun(value * this.slope, offset + start, end - start);
      }
    }
    return this;
  }

  /** In ascending order of value. */
  finish(): Map<number, Runs> {
    const { labels } = this;
    if (this.hasFractions && [...labels.keys()].some((label) => label > 1))
      this.refuse('its values are not whole numbers');
    if (labels.size > MOST_SCATTERED_LABELS && this.voxelCount < LEAST_MEAN_RUN * this.runCount) {
      this.refuse(`its ${labels.size} values change at nearly every voxel`);
    }
    return new Map([...labels].sort(([a], [b]) => a - b).map(([label, runs]) => [label, new Uint32Array(runs)]));
  }

  private addRun(value: number, offset: number, length: number): void {
    if (!Number.isFinite(value)) return;
    const label = Math.round(value);
    this.hasFractions ||= Math.abs(value - label) > WHOLE_TOLERANCE;
    if (label === 0) return;
    if (label < 0) this.refuse('it has values below 0');
    const runs = this.labels.get(label) ?? [];
    const before = runs.length;
    if (before === 0) this.labels.set(label, runs);
    appendRun(runs, offset, length);
    this.runCount += (runs.length - before) / 2;
    this.voxelCount += length;
    if (this.labels.size > LIMITS.segments) this.refuse(`it has over ${formatCount(LIMITS.segments)} different values`);
    if (this.runCount > LIMITS.maskRuns) this.refuse(`its value changes over ${formatCount(LIMITS.maskRuns)} times`);
  }

  private refuse(reason: string): never {
    throw new InputError(`${this.path} is an image, not a mask: ${reason}.`);
  }
}
