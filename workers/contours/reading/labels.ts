import { InputError } from '../../../core/errors';
import { appendRun } from '../../../core/image/rows';
import { runsOf } from '../../../core/image/runs';
import type { Runs } from '../../../core/image/runs';
import { formatCount, LIMITS } from '../../../core/limits';
import type { Samples } from '../../formats/samples';

/** NIfTI's scaling leaves whole numbers this far off. */
const WHOLE_TOLERANCE = 0.01;
/** With more values than this, changing at nearly every voxel, it is a picture. */
const MOST_SCATTERED_LABELS = 64;
const LEAST_MEAN_RUN = 1.5;

/** The voxels of each value but 0, in ascending order of value. Probabilities count as 1 from a half. */
export function runsByLabel(values: Samples, path: string): Map<number, Runs> {
  const notAMask = (reason: string): InputError => new InputError(`${path} is an image, not a mask: ${reason}.`);
  const labels = new Map<number, number[]>();
  const spans = values instanceof Uint8Array ? runsOf(values) : [0, values.length];
  let [runCount, voxelCount, hasFractions] = [0, 0, false];
  for (let span = 0; span < spans.length; span += 2) {
    for (let start = spans[span], end = start, limit = start + spans[span + 1]; start < limit; start = end) {
      const value = values[start];
      do end++;
      while (end < limit && values[end] === value);
      const label = Math.round(value);
      hasFractions ||= Math.abs(value - label) > WHOLE_TOLERANCE;
      if (label === 0) continue;
      if (!(label > 0)) throw notAMask('it has values below 0');
      const runs = labels.get(label) ?? [];
      if (runs.length === 0) labels.set(label, runs);
      const before = runs.length;
      appendRun(runs, start, end - start);
      if (runs.length > before) runCount++;
      voxelCount += end - start;
      if (labels.size > LIMITS.segments) throw notAMask(`it has over ${formatCount(LIMITS.segments)} different values`);
      if (runCount > LIMITS.maskRuns) throw notAMask(`its value changes over ${formatCount(LIMITS.maskRuns)} times`);
    }
  }
  if (hasFractions && [...labels.keys()].some((label) => label > 1)) throw notAMask('its values are not whole numbers');
  if (labels.size > MOST_SCATTERED_LABELS && voxelCount < LEAST_MEAN_RUN * runCount) {
    throw notAMask(`its ${labels.size} values change at nearly every voxel`);
  }
  return new Map([...labels].sort(([a], [b]) => a - b).map(([label, runs]) => [label, new Uint32Array(runs)]));
}
