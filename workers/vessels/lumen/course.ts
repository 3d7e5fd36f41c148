import type { Section } from '../../../core/vessels/analysis';
import type { Lumen } from './lumen';
import type { PsfNoiseModel } from './psf';
import { referenceOf } from './reference';
import { STEP_MM } from './resampled-centreline';
import { areaOf, sectionsOf, withArea } from './sections';
import { signsOf, soundnessOf } from './signs';
import type { Signs } from './signs';
import { upstreamOf } from './upstream';

/** An artery as the model's fit alone shows it. */
export interface Course {
  psf: PsfNoiseModel;
  lumen: Lumen;
  sections: Section[];
  signs: Signs[];
  /** Whether other branches carry on from its end. */
  goesOn: boolean;
  /** Whether each section also shows another branch, or the source vessel. */
  isShared: boolean[];
  isSwollen: boolean[];
}

/** An artery leaves its source vessel through a funnel, which is no guide to its width. */
const FUNNEL_MM = 3.5;
const SHORT_TRUNK_MM = 25;
/** A vessel that is seen to reach this share of its reference bears the reference out. */
const SEEN_SHARE = 0.92;
/** A section that the model does not explain is only sure to be this share of its width. */
const UNSOUND_SHARE = 0.75;
const TRUST_AT_FORK = 0.02;

/**
 * The healthy width of an artery with these sections, of which those that are `drawn` are sure. `daughtersMm` are the
 * references with which the branches that carry on from its end start.
 */
export function healthyWidthOf(
  psf: PsfNoiseModel,
  lumen: Lumen,
  sections: Section[],
  daughtersMm: number[],
  isDrawn: boolean[] = [],
): Pick<Course, 'isShared' | 'isSwollen'> & { referenceMm: number[] } {
  const { atFork, insideParent } = lumen.centreline;
  const isShared = sections.map((_, n) => atFork[n] || n < insideParent || n * STEP_MM < FUNNEL_MM);
  const soundness = soundnessOf(psf, lumen).map((share, n) => (isDrawn[n] ? 1 : share));
  const diametersMm = sections.map(({ diameterMm }) => diameterMm);
  const sureMm = diametersMm.map((mm, n) =>
    n < insideParent ? 0 : mm * (UNSOUND_SHARE + (1 - UNSOUND_SHARE) * soundness[n]),
  );
  const { widestMm, isSwollen } = upstreamOf(sureMm);
  const trust = soundness.map((share, n) => (isSwollen[n] ? 0 : isShared[n] ? TRUST_AT_FORK * share : share));
  // A trunk is no narrower than its daughters, which is all that shows a short trunk to be diseased throughout.
  const leastMm = Math.max(0.1, ...(sections.length * STEP_MM < SHORT_TRUNK_MM ? daughtersMm : []));
  const referenceMm = referenceOf(diametersMm, trust, atFork).map((mm, n) =>
    Math.max(Math.min(mm, widestMm[n] / SEEN_SHARE), leastMm),
  );
  return { referenceMm, isShared, isSwollen };
}

export function courseOf(psf: PsfNoiseModel, lumen: Lumen, daughtersMm: number[]): Course {
  const { atFork, insideParent } = lumen.centreline;
  const fitted = sectionsOf(psf, lumen);
  const { referenceMm, ...flags } = healthyWidthOf(psf, lumen, fitted, daughtersMm);
  const sections = fitted.map((section, n) => {
    // Inside the parent, and beyond its own width at a fork, a section shows the other branch.
    const isBorrowed = n < insideParent || (atFork[n] && section.diameterMm > referenceMm[n]);
    return Object.assign(isBorrowed ? withArea(section, areaOf(referenceMm[n])) : section, {
      referenceMm: referenceMm[n],
    });
  });
  return { psf, lumen, sections, signs: signsOf(psf, lumen, sections), goesOn: daughtersMm.length > 0, ...flags };
}
