/** Sorts an artery's narrowings into those that are graded and those that are doubted. */
import { max, range } from 'd3-array';
import { taper } from '../../../core/statistics';
import type { GradedSections } from './graded-sections';
import { lossOf, narrowingsOf } from './lesions';
import type { Narrowing } from './lesions';

/**
 * A candidate is graded from this chance on. The grader was taught that a false lesion does far more harm than a flagged
 * one, so its chances are cautious already. In a thin artery most dips are artefacts, and few true ones are treated.
 */
const LEAST_BELIEVED = { thin: 0.93, wide: 0.62 };
const THIN_TO_WIDE_MM = [1.6, 2.4] as const;
/** A narrowing is the user's own if their reference makes it this many times as deep. */
const BY_REFERENCE = 1.5;

export interface Verdicts {
  believed: Narrowing[];
  /** Each with the greatest chance that the grader gives any of its sections. */
  doubted: (Narrowing & { chance: number })[];
}

export function isBelieved(chance: number, referenceMm: number): boolean {
  const { thin, wide } = LEAST_BELIEVED;
  return chance >= wide + (thin - wide) * taper(referenceMm, ...THIN_TO_WIDE_MM);
}

export function verdictsOn(graded: GradedSections): Verdicts {
  const { course, estimates, candidates, sections, reasons, isDrawn, automaticMm } = graded;
  const losses = sections.map(lossOf);
  const isOwn = ({ minimalLumen: at }: Narrowing): boolean =>
    sections[at].assessed &&
    (isDrawn[at] || losses[at] > BY_REFERENCE * lossOf({ ...sections[at], referenceMm: automaticMm[at] }));
  const isTrusted = sections.map(() => false);
  const likely = candidates.filter(
    ({ chance, minimalLumen: at }) => isBelieved(chance, course.sections[at].referenceMm) && !course.signs[at].gap,
  );
  for (const { first, last } of [...likely, ...narrowingsOf(losses).filter(isOwn)])
    isTrusted.fill(true, first, last + 1);
  const [believed, doubted] = [true, false].map((trusted) =>
    narrowingsOf(losses.map((loss, n) => (isTrusted[n] === trusted ? loss : 0))).filter(
      ({ minimalLumen }) => reasons[minimalLumen] !== 'small',
    ),
  );
  return {
    believed,
    doubted: doubted.map((narrowing) => ({
      ...narrowing,
      chance: max(range(narrowing.first, narrowing.last + 1), (n) => estimates[n].narrowed) ?? 0,
    })),
  };
}
