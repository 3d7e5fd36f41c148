import { max } from 'd3-array';
import { near } from '../../../../core/statistics';
import { narrowingsOf, SHUT } from '../lesions';
import type { Narrowing } from '../lesions';
import { STEP_MM } from '../resampled-centreline';
import { spansOf } from '../trend';
import type { Estimate } from './grader';

/** A narrowing that may well be true. */
export interface Candidate extends Narrowing {
  chance: number;
  isShut: boolean;
}

/** A section that is this likely to be narrowed starts a candidate. */
const LEAST_CHANCE = 0.3;
/** Its shoulders, which narrow too little to count, reach for at most so many sections more. */
const SHOULDER = 8;

export function candidatesOf(estimates: Estimate[]): Candidate[] {
  const losses = estimates.map(({ narrowed, loss }) => (narrowed > LEAST_CHANCE ? loss : 0));
  for (const [first, last] of spansOf(losses.map((loss) => loss > 0)))
    for (const [end, way] of [
      [first, -1],
      [last, 1],
    ])
      for (let n = end + way; Math.abs(n - end) <= SHOULDER && losses[n] === 0; n += way) {
        if (estimates[n].loss >= losses[n - way]) break;
        losses[n] = estimates[n].loss;
      }
  return narrowingsOf(losses).map((narrowing) => {
    const { first, minimalLumen, last } = narrowing;
    const shut = estimates.slice(first, last + 1).filter((estimate) => estimate.shut > 0.5);
    const isShut = shut.length * STEP_MM >= SHUT.lengthMm;
    // An occlusion has no one narrowest place.
    const telling = isShut ? shut : near(estimates, minimalLumen, 2);
    return { ...narrowing, chance: max(telling, ({ narrowed }) => narrowed) ?? 0, isShut };
  });
}
