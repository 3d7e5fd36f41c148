import { range } from 'd3-array';
import { clamp, taper } from '../../../core/statistics';
import type { Corrections, NotAssessedReason, Section } from '../../../core/vessels/analysis';
import type { VesselProfile } from '../profile';
import { withContours, withReferences } from './corrections';
import { courseOf, healthyWidthOf } from './course';
import type { Course } from './course';
import { candidatesOf } from './grading/candidates';
import type { Candidate } from './grading/candidates';
import { featuresOf } from './grading/features';
import { estimatesOf } from './grading/grader';
import type { Estimate, Grader } from './grading/grader';
import { cluesAt, discounted, legibilityOf } from './grading/legibility';
import { marksOf } from './grading/marks';
import { lossOf } from './lesions';
import type { Lumen } from './lumen';
import type { PsfNoiseModel } from './psf';
import { areaOf, withArea } from './sections';
import { widened } from './trend';
import { deviationMmOf, DRAWN_DEVIATION } from './uncertainty';

/** An artery's sections, each with its reference and its doubts. */
export interface GradedSections {
  course: Course;
  estimates: Estimate[];
  candidates: Candidate[];
  /** Those of the course, with the candidates' grades and the user's corrections. */
  sections: Section[];
  /** What adds most to each section's doubt, or why it is not graded at all. */
  reasons: NotAssessedReason[];
  /** Whether the user has drawn the lumen there or near by. */
  isDrawn: boolean[];
  marks: Lumen['marks'];
  /** The reference before the user moved it. */
  automaticMm: number[];
}

/** A section is assessed if a severe stenosis there would be sized with this chance. One that is not is nearly always flagged. */
const LEAST_LEGIBLE = 0.35;
/** That is worked out at every so many sections. */
const TRIAL_STRIDE = 4;
/** Where the middle of the lumen is this much brighter than blood, calcium or metal hides it. */
const CALCIUM_OVER_BLOOD = 1.25;
const FOLLOWING_SECTIONS = 4;
/** A lumen that is shut still needs a size to divide by. */
const SHUT_LOSS = 0.995;

/**
 * The networks pull each grade towards the usual one, which overrates a mild lesion. The fit does not, but errs more in a poor
 * image. So the fit gets a share of the say, which is larger in a mild lesion and where the healthy widths hardly scatter.
 */
const FIT_SAY = { always: 0.35, whereEven: 0.3, whereMild: 0.3 };
const EVEN_TO_UNEVEN = [0.02, 0.05] as const;
const MILD_TO_SEVERE = [0.35, 0.5] as const;
/** A fit that differs by more than this share of the diameter counts for no more. */
const MOST_DISSENT = 0.2;

function blendedLoss(section: Section, { loss }: Estimate, say: number): number {
  return loss + say * clamp(Math.max(0, lossOf(section)) - loss, -MOST_DISSENT, MOST_DISSENT);
}

/** Within a candidate, the grader's estimate corrects the fitted size. */
function regraded(course: Course, estimates: Estimate[], candidates: Candidate[]): Section[] {
  const { sections } = course;
  const graded = sections.map((section) => ({ ...section }));
  for (const { first, minimalLumen, last, isShut } of candidates) {
    const say =
      FIT_SAY.always +
      FIT_SAY.whereEven * taper(cluesAt(course, minimalLumen).scatter, ...EVEN_TO_UNEVEN) +
      FIT_SAY.whereMild * taper(estimates[minimalLumen].loss, ...MILD_TO_SEVERE);
    for (const n of range(first, last + 1)) {
      const { referenceMm } = sections[n];
      const loss = isShut && estimates[n].shut > 0.5 ? SHUT_LOSS : blendedLoss(sections[n], estimates[n], say);
      graded[n] = withArea(sections[n], areaOf(referenceMm * (1 - loss)));
      graded[n].deviationMm = referenceMm * estimates[n].deviation;
    }
  }
  return graded;
}

/** `daughtersMm` are the references with which the branches that carry on from this one's end start. */
export function gradedSections(
  psf: PsfNoiseModel,
  { leastGradedDiameterMm }: VesselProfile,
  grader: Grader,
  lumen: Lumen,
  { contours, references }: Corrections,
  daughtersMm: number[],
): GradedSections {
  const { insideParent } = lumen.centreline;
  const course = courseOf(psf, lumen, daughtersMm);
  const { signs, isSwollen } = course;
  const estimates = estimatesOf(featuresOf(course), grader);
  const trials = range(0, course.sections.length, TRIAL_STRIDE).map((n) => {
    const clues = cluesAt(course, Math.min(signs.length - 1, Math.max(insideParent, n + TRIAL_STRIDE / 2)));
    return { scatter: clues.scatter, ...legibilityOf(clues, grader.hazards) };
  });
  const trialAt = (n: number): (typeof trials)[number] => trials[Math.floor(n / TRIAL_STRIDE)];
  const candidates = candidatesOf(estimates)
    .filter(({ minimalLumen }) => minimalLumen >= insideParent)
    .map((own) => {
      // Nothing shows inside a long occlusion, so the artery at its two ends speaks for it.
      const telling = own.isShut ? [own.first, own.last] : [own.minimalLumen];
      const legible = Math.min(...telling.map((n) => trialAt(n).chance));
      return { ...own, chance: discounted(own.chance, legible) };
    });
  const sections = withContours(regraded(course, estimates, candidates), contours);
  const isDrawn = widened(
    sections.map(({ corrected }) => corrected),
    FOLLOWING_SECTIONS,
  );
  const automaticMm = isDrawn.includes(true)
    ? healthyWidthOf(psf, lumen, withContours(course.sections, contours), daughtersMm, isDrawn).referenceMm
    : course.sections.map(({ referenceMm }) => referenceMm);
  const referenceMm = withReferences(sections, automaticMm, references);

  const reasons = sections.map((section, n): NotAssessedReason => {
    const { scatter, chance, reason } = trialAt(n);
    const gap = isDrawn[n] && signs[n].gap !== 'interpolated' ? undefined : signs[n].gap;
    const isSmall = Math.max(referenceMm[n], automaticMm[n]) < leastGradedDiameterMm;
    const isInCalcium = signs[n].middleHu > CALCIUM_OVER_BLOOD * signs[n].bloodHu;
    const objection = isSwollen[n] ? 'strayed' : isInCalcium ? 'blooming' : undefined;
    section.referenceMm = referenceMm[n];
    if (isDrawn[n]) section.deviationMm = DRAWN_DEVIATION * referenceMm[n];
    section.deviationMm ||= deviationMmOf(section, signs[n], scatter);
    section.assessed = !gap && !isSmall && (isDrawn[n] || (chance >= LEAST_LEGIBLE && !objection));
    return gap ?? (isSmall ? 'small' : (objection ?? reason));
  });
  return { course, estimates, candidates, sections, reasons, isDrawn, marks: marksOf(lumen, estimates), automaticMm };
}
