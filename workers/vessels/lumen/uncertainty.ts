import { clamp } from '../../../core/statistics';
import type { Section, StenosisRange } from '../../../core/vessels/analysis';
import { lossOf } from './lesions';
import { areaOf, diameterOf } from './sections';
import type { Signs } from './signs';

/** A 90% range reaches this many standard deviations to either side. */
export const RANGE_DEVIATIONS = 1.645;
/** A drawn outline is good to about this share of the healthy diameter. */
export const DRAWN_DEVIATION = 0.03;
/** What each source adds to the standard deviation of a section's area, as a share of the healthy area. */
const ERROR = { ofPosterior: 0.8, ofUnexplained: 0.55, ofCalcium: 0.08, ofReference: 0.08, ofScatter: 0.76 };

/** The standard deviation of a fitted diameter. `scatter` is that of the artery's diameters about the reference. */
export function deviationMmOf({ areaMm2, diameterMm, referenceMm }: Section, signs: Signs, scatter: number): number {
  const share = Math.hypot(
    ERROR.ofPosterior * signs.posterior,
    (ERROR.ofUnexplained * signs.unexplainedHu) / signs.contrastHu,
    ERROR.ofCalcium * signs.denseShare,
    (Math.hypot(ERROR.ofReference, ERROR.ofScatter * scatter) * diameterMm) / referenceMm,
  );
  const doubtMm2 = Math.min(1, share) * areaOf(referenceMm);
  return (diameterOf(areaMm2 + doubtMm2) - diameterOf(areaMm2 - doubtMm2)) / 2;
}

export function rangeOf(section: Section): StenosisRange {
  const margin = (RANGE_DEVIATIONS * section.deviationMm) / section.referenceMm;
  const percent = (change: number): number => clamp(100 * (lossOf(section) + change), 0, 100);
  return [percent(-margin), percent(margin)];
}
