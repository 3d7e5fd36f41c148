import { greatest, max, mean, range, sum } from 'd3-array';
import type { Plaque, PlaqueVolumes } from '../../../core/vessels/plaque';
import type { GradedSections } from './graded-sections';
import { WALL_MM } from './priors';
import { STEP_MM } from './resampled-centreline';
import { areaOf } from './sections';
import { spansOf } from './trend';
import { WALL_HU } from '../../../native-assets/kernels/section/unknowns';

const LOW_ATTENUATION_HU = 30;
/** The values within one plaque spread about their mean by about this much. */
const PLAQUE_SPREAD_HU = 25;
/** A plaque is calcified when calcium makes up this share of what it adds to the healthy wall. */
const CALCIFIED_SHARE = 0.25;
/** Plaque is listed where its chance reaches the first of these, and extends as far as the second. */
const CHANCE = { core: 0.8, edge: 0.25 };
/** Its thin ends, which the grader does not count, are this share of the rest each. */
const ENDS_SHARE = 0.1;
/** Plaques nearer than this many sections are one. */
const SAME_PLAQUE_SECTIONS = 4;
const SHORTEST_PLAQUE_MM = 1.5;

/** The wall of one artery, section by section. */
export class Wall {
  private readonly showsLowAttenuation: boolean;

  constructor(private readonly graded: GradedSections) {
    this.showsLowAttenuation = (graded.course.psf.provenance.clippedBelow ?? -Infinity) < -LOW_ATTENUATION_HU;
  }

  /** How far the plaque reaches that narrows sections `first` to `last`, within `least` and `most`. */
  extentOf(first: number, last: number, least: number, most: number): [from: number, to: number] {
    const holds = (n: number): boolean => this.graded.estimates[n].plaque > 0.5;
    let [from, to] = [first, last];
    while (from > least && holds(from - 1)) from--;
    while (to < most && holds(to + 1)) to++;
    const end = Math.round(ENDS_SHARE * (to - from));
    return [Math.max(least, from - end), Math.min(most, to + end)];
  }

  /** The plaque in sections `first` to `last`, whose narrowest or thickest is `middle`. */
  plaqueIn(first: number, middle: number, last: number): Plaque {
    const { course, estimates, sections, isDrawn, marks } = this.graded;
    const { fits, centreline } = course.lumen;
    const own = range(first, last + 1);
    const volumeOf = (areaMm2: (n: number) => number): number => centreline.stepMm * sum(own, areaMm2);
    const healthyMm2 = (n: number): number => areaOf(course.sections[n].referenceMm);
    const healthyWallMm2 = (n: number): number => areaOf(course.sections[n].referenceMm + 2 * WALL_MM) - healthyMm2(n);
    const core = own.filter((n) => Math.abs(n - middle) <= (last - first) / 4);
    const hasCalcium = (mean(core, (n) => estimates[n].hasCalcium) ?? 0) > (marks[middle] === 'calcified' ? 0.1 : 0.5);
    const calciumMm2 = (n: number): number => (hasCalcium ? estimates[n].calcium * healthyMm2(n) : 0);
    // What the user takes from the lumen is plaque.
    const drawnMm2 = (n: number): number => (isDrawn[n] ? course.sections[n].areaMm2 - sections[n].areaMm2 : 0);
    const softMm2 = (n: number): number => Math.max(0, estimates[n].soft * healthyMm2(n) + drawnMm2(n));
    const addedMm2 = (n: number): number => Math.max(0, softMm2(n) - healthyWallMm2(n));
    const lowShare = (n: number): number =>
      1 / (1 + Math.exp((1.7 * (fits[n].unknowns[WALL_HU] - LOW_ATTENUATION_HU)) / PLAQUE_SPREAD_HU));
    const [calcifiedMm3, nonCalcifiedMm3] = [volumeOf(calciumMm2), volumeOf(softMm2)];
    const lowMm3 = this.showsLowAttenuation ? volumeOf((n) => lowShare(n) * addedMm2(n)) : null;
    const isCalcified = calcifiedMm3 > CALCIFIED_SHARE * (calcifiedMm3 + volumeOf(addedMm2));
    return {
      type: !hasCalcium ? 'non-calcified' : isCalcified ? 'calcified' : 'mixed',
      remodellingIndex: estimates[middle].remodelling,
      calcifiedMm3,
      nonCalcifiedMm3,
      lowAttenuationMm3: lowMm3,
      lowAttenuationShare: lowMm3 && lowMm3 / (calcifiedMm3 + nonCalcifiedMm3),
    };
  }

  /** The stretches with calcium or a thickened wall, but for the sections that are `taken`. */
  thickenings(taken: boolean[]): [first: number, middle: number, last: number][] {
    const { estimates, sections, marks } = this.graded;
    const chances = estimates.map(({ plaque }, n) => {
      if (taken[n] || marks[n] === 'stent') return 0;
      return marks[n] === 'calcified' ? 1 : sections[n].assessed ? plaque : 0;
    });
    // Soft plaque that runs into an unread stretch may be the shoulder of a stenosis in it.
    const isSeenWhole = (first: number, last: number): boolean =>
      marks.slice(first, last + 1).includes('calcified') ||
      sections.slice(Math.max(0, first - 1), last + 2).every(({ assessed }) => assessed);
    const isListed = ([first, last]: [number, number]): boolean =>
      isSeenWhole(first, last) &&
      (last + 1 - first) * STEP_MM >= SHORTEST_PLAQUE_MM &&
      (max(chances.slice(first, last + 1)) ?? 0) >= CHANCE.core;
    const spans = spansOf(
      chances.map((chance) => chance > CHANCE.edge),
      SAME_PLAQUE_SECTIONS,
    );
    const bulkOf = (n: number): number => estimates[n].plaque * (estimates[n].soft + estimates[n].calcium);
    return spans
      .filter(isListed)
      .map(([first, last]) => [first, greatest(range(first, last + 1), bulkOf) ?? first, last]);
  }

  totalOf(plaques: Plaque[]): PlaqueVolumes {
    return {
      calcifiedMm3: sum(plaques, ({ calcifiedMm3 }) => calcifiedMm3),
      nonCalcifiedMm3: sum(plaques, ({ nonCalcifiedMm3 }) => nonCalcifiedMm3),
      lowAttenuationMm3: this.showsLowAttenuation ? sum(plaques, ({ lowAttenuationMm3 }) => lowAttenuationMm3) : null,
    };
  }
}
