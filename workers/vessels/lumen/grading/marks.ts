import { mean } from 'd3-array';
import { SHORTEST_STENT_MM } from '../lumen';
import type { Lumen } from '../lumen';
import { STEP_MM } from '../resampled-centreline';
import { spansOf } from '../trend';
import type { Estimate } from './grader';

/** The mean chance at which a fitted ring is a stent, and that at which the grader needs no ring to say so. */
const STENT_CHANCE = { withRing: 0.25, alone: 0.85 };

/**
 * Where there is calcium, and where a stent. A sharp kernel's bright rim and a long shell of calcium both fit a ring, and
 * thin struts may not, so the grader has the last word on stents.
 */
export function marksOf({ marks: fitted, centreline }: Lumen, estimates: Estimate[]): Lumen['marks'] {
  const marks = [...fitted];
  const chanceOver = ([first, last]: number[], chance: (estimate: Estimate) => number): number =>
    mean(estimates.slice(first, last + 1), chance) ?? 0;
  for (const span of spansOf(fitted.map((mark) => mark === 'stent'))) {
    if (chanceOver(span, ({ stent }) => stent) >= STENT_CHANCE.withRing) continue;
    const isCalcium = chanceOver(span, ({ plaque, hasCalcium }) => plaque * hasCalcium) > 0.25;
    marks.fill(isCalcium ? 'calcified' : undefined, span[0], span[1] + 1);
  }
  for (const span of spansOf(estimates.map(({ stent }, n) => stent > 0.5 && n >= centreline.insideParent)))
    if (
      (span[1] - span[0]) * STEP_MM >= SHORTEST_STENT_MM &&
      chanceOver(span, ({ stent }) => stent) >= STENT_CHANCE.alone
    )
      marks.fill('stent', span[0], span[1] + 1);
  return marks;
}
