import { dot, normalized, subtract } from '../../core/geometry/vec3';
import { clamp, quantile } from '../../core/statistics';
import { approach, missOf } from './candidate';
import type { Candidate } from './candidate';
import { follow } from './follow';
import type { Field } from './follow';
import { upstreamOf } from './network';
import type { Network, Node } from './network';
import { headingOf, reversed, STEP_MM } from './particles';
import { blurAcross, spanOf } from './scene';
import type { Scene } from './scene';
import { heightOf, typical } from './section';
import type { Section } from './section';

/** The steps on either side of a junction that are compared. */
const COMPARED_STEPS = 22;
/** Longer than a stenosis, so that the calibre over this many steps is the healthy vessel's. */
const CALIBRE_STEPS = 36;
/** Veins fill later than arteries, and never reach this share of the aorta's enhancement. */
const BRIGHTEST_VEIN = 0.87;
/** With less of its parent's enhancement, a vessel is more often a vein than a branch. */
const DIM_SHARE = 0.78;
/** A faint vessel with less evidence is not worth the risk. */
const SLIGHT_MM = 22;
/** What passing by counts for among the signs of a vein. */
const PASSING = 2.4;
const RUN_UP_STEPS = 12;
const PAST_STEPS = 10;
/** A wider artery that widens is more likely smeared by motion than at its end. */
const THIN_MM = 1.45;
const WIDENING = 1.25;
const LEAST_WIDE_STEPS = 10;

/**
 * How many of `sections` come before the run strays into a vein. Arteries only taper, so a thin one that ends in a
 * wide, dim tail has crossed over, and it did so where it was faintest.
 */
export function arterialSteps(sections: readonly Section[]): number {
  let calibreMm = Infinity;
  let [excess, firstWide] = [0, 0];
  sections.forEach(({ radiusMm, enhancement }, n) => {
    if (n >= CALIBRE_STEPS) {
      const radii = sections.slice(Math.max(0, n - CALIBRE_STEPS), n).map((section) => section.radiusMm);
      calibreMm = Math.min(calibreMm, quantile(radii, 0.7));
    }
    const isVenous = calibreMm < THIN_MM && radiusMm > WIDENING * calibreMm && enhancement < BRIGHTEST_VEIN;
    if (excess === 0) firstWide = n;
    excess = Math.max(0, excess + (isVenous ? 1 : -0.5));
  });
  if (excess < LEAST_WIDE_STEPS) return sections.length;
  const start = sections.slice(0, 2 * COMPARED_STEPS);
  const beganAsArtery = typical(start, 'enhancement') > BRIGHTEST_VEIN || typical(start, 'radiusMm') > THIN_MM;
  const from = beganAsArtery ? Math.max(0, firstWide - 2 * CALIBRE_STEPS) : 0;
  const before = sections.slice(from, firstWide).map(({ contrast }) => contrast);
  const faintest = before.findLastIndex(
    (contrast) => contrast < Math.min(0.5 * quantile(before, 0.5), 2 * Math.min(...before) + 1),
  );
  // With no faint place, a run that began as an artery has slipped where it widened. Any other was a vein all along.
  return faintest >= 0 ? from + faintest : beganAsArtery ? firstWide : 0;
}

/** Whether the candidate's vessel, followed backwards, runs on beyond the artery that it seems to leave. */
function passesBy(field: Field, { sections }: Candidate): boolean {
  const runUp = Math.min(sections.length - 1, RUN_UP_STEPS);
  const { poses } = follow(field, reversed(sections[runUp]), {
    longestMm: (runUp + 3 * PAST_STEPS) * STEP_MM,
    calibreMm: 3,
    avoidsTree: false,
  });
  if (poses.length < runUp + PAST_STEPS) return false;
  const heading = normalized(subtract(poses[runUp + PAST_STEPS - 1].centre, poses[runUp].centre));
  return dot(heading, approach(field, sections).tangent) > 0.3;
}

/** Each sign counts for about 1 where it is plain, and for less than 0 where it speaks for an artery. */
function signsOfVein(
  field: Field,
  { sections, trace, isContinuation }: Candidate,
  parent: Node,
  veins: Network,
): Record<string, number> {
  const { scene } = field;
  const first = sections.slice(0, COMPARED_STEPS);
  const feeding = upstreamOf(parent, 2 * COMPARED_STEPS);
  const share = typical(first, 'enhancement') / Math.min(1, typical(feeding, 'enhancement'));
  const brightness = heightOf(scene, first) / heightOf(scene, feeding);
  const widthInBlurs = (run: Section[]): number => typical(run, 'radiusMm') / blurAcross(scene, run[0].tangent);
  const isWide = widthInBlurs(first) > 2.4 && typical(first, 'radiusMm') > 0.88 * typical(feeding, 'radiusMm');
  // Near the apex, arteries and veins end side by side.
  const isPastThinEnd = widthInBlurs(feeding) < 2.1;
  const miss = missOf(field, sections);
  // The enhancement of a thin vessel is a guess, so only one that is bright as well is cleared by it.
  const isBright =
    brightness > 0.8 && typical(first, 'enhancement') > BRIGHTEST_VEIN && heightOf(scene, first) > 0.6 * spanOf(scene);
  return {
    dim: isBright ? -1.5 - Math.min(1.5, trace.evidence / SLIGHT_MM) : clamp((DIM_SHARE - share) / 0.12, -0.8, 2.2),
    wideAndDim: isWide && !isBright && !isContinuation ? clamp((0.97 - share) / 0.1, 0, 1.3) : 0,
    wider:
      isBright || isContinuation
        ? 0
        : clamp((typical(first, 'radiusMm') / typical(feeding, 'radiusMm') - 1.05) / 0.08, 0, 2),
    slight: brightness < 0.62 || isPastThinEnd ? clamp((SLIGHT_MM - trace.evidence) / 4, 0, 2.6) : 0,
    patchy: clamp((0.75 - trace.evidence / (STEP_MM * trace.poses.length)) / 0.25, -0.4, 1.5),
    // A vein is met many times, and must not get in by one lucky run.
    known: isBright ? 0 : Math.min(2, sections.filter(({ centre }) => veins.covers(centre)).length / 10),
    // A step between heartbeats may shift a continuation by its own width.
    astray: isContinuation
      ? clamp((miss - 2.2) / 0.8, isPastThinEnd ? -0.5 : -1.2, 1.5)
      : clamp((miss - 1.2) / 0.5, -1.3, 2),
  };
}

/** No one sign tells a vein, or a strand of tissue, from a faint artery, so they are added up. */
export function looksLikeVein(field: Field, candidate: Candidate, veins: Network): boolean {
  const { parent, sections } = candidate;
  if (!parent) return typical(sections.slice(0, COMPARED_STEPS), 'enhancement') < DIM_SHARE;
  const sum = Object.values(signsOfVein(field, candidate, parent, veins)).reduce((total, sign) => total + sign, 0);
  return sum > 0 || (sum + PASSING > 0 && passesBy(field, candidate));
}

/**
 * A run may slip from an artery into a vein that touches it. That shows once the artery's own continuation is found:
 * `arm` then goes straight on from `fork`, and the `rest` of the run is wider than the artery was, but dimmer.
 */
export function hasSlipped(scene: Scene, fork: Node, rest: Section[], arm: Section[]): boolean {
  const behind = upstreamOf(fork, 2 * COMPARED_STEPS).slice(3);
  const [wide, narrow] = [rest, arm].map((run) => run.slice(0, COMPARED_STEPS));
  return (
    Math.min(behind.length, arm.length) > COMPARED_STEPS &&
    dot(headingOf(behind), headingOf(arm)) < -0.5 &&
    typical(wide, 'radiusMm') > Math.max(1.05 * typical(behind, 'radiusMm'), 1.3 * typical(narrow, 'radiusMm')) &&
    heightOf(scene, wide) < Math.min(1.15 * heightOf(scene, narrow), 0.9 * heightOf(scene, behind)) &&
    typical(rest, 'enhancement') < Math.min(DIM_SHARE, 0.95 * typical(behind, 'enhancement'))
  );
}
