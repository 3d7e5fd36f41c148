import { distance, dot, moved, normalized, subtract } from '../../core/geometry/vec3';
import { clamp, quantile } from '../../core/statistics';
import type { Candidate } from './candidate';
import { follow } from './follow';
import type { Field } from './follow';
import { upstreamOf } from './network';
import { STEP_MM } from './particles';
import { blurAcross } from './scene';
import { typical } from './section';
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
const PASSING = 1.5;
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
    if (n >= COMPARED_STEPS) {
      const radii = sections.slice(Math.max(0, n - CALIBRE_STEPS), n).map((section) => section.radiusMm);
      calibreMm = Math.min(calibreMm, quantile(radii, 0.7));
    }
    const isVenous = calibreMm < THIN_MM && radiusMm > WIDENING * calibreMm && enhancement < BRIGHTEST_VEIN;
    if (excess === 0) firstWide = n;
    excess = Math.max(0, excess + (isVenous ? 1 : -0.5));
  });
  if (excess < LEAST_WIDE_STEPS) return sections.length;
  const before = sections.slice(0, firstWide).map(({ contrast }) => contrast);
  const faintest = Math.min(...before);
  return faintest < 0.5 * quantile(before, 0.5) ? before.indexOf(faintest) : 0;
}

/** The candidate's line where it first stands clear of the tree, pointing back at it. */
function approach({ network }: Field, { sections }: Candidate): Pick<Section, 'centre' | 'tangent'> {
  const clear = Math.max(
    0,
    sections.findIndex(({ centre, radiusMm }) => !network.covers(centre, radiusMm + 0.5)),
  );
  const { centre } = sections[clear];
  return { centre, tangent: normalized(subtract(centre, sections[Math.min(sections.length - 1, clear + 5)].centre)) };
}

/** By how many of an artery's radii that line misses its centre. A branch points at its parent, a vein past it. */
function miss(field: Field, candidate: Candidate): number {
  const { centre, tangent } = approach(field, candidate);
  const misses = field.network.within(centre, 8).map((node) => {
    const ahead = clamp(dot(subtract(node.centre, centre), tangent), 0, 10);
    return distance(node.centre, moved(centre, tangent, ahead)) / node.radiusMm;
  });
  return Math.min(...misses);
}

/** Whether the candidate's vessel runs straight on, beyond the artery that it seems to leave. */
function passesBy(field: Field, candidate: Candidate): boolean {
  const { facingBack } = candidate;
  const { poses } = follow(field, facingBack, { longestMm: 16, calibreMm: 2 * facingBack.radiusMm });
  const beyond = poses.slice(-6);
  if (poses.length < 14 || beyond.some(({ centre }) => field.network.covers(centre, 0.8))) return false;
  const heading = normalized(subtract(poses[13].centre, poses[8].centre));
  return dot(heading, approach(field, candidate).tangent) > 0.5;
}

/**
 * No one sign tells a vein, or a strand of tissue, from a faint artery, so they are added up. Each counts for about 1
 * where it is plain, and less than 0 where it speaks for an artery.
 */
export function looksLikeVein(field: Field, candidate: Candidate): boolean {
  const { scene } = field;
  const { parent, sections, trace, isContinuation } = candidate;
  const first = sections.slice(0, COMPARED_STEPS);
  if (!parent) return typical(first, 'enhancement') < DIM_SHARE;
  const feeding = upstreamOf(parent, 2 * COMPARED_STEPS);
  const share = typical(first, 'enhancement') / Math.min(1, typical(feeding, 'enhancement'));
  const brightness = (typical(first, 'level') - scene.background) / (typical(feeding, 'level') - scene.background);
  const isWide =
    typical(first, 'radiusMm') >
    Math.max(2.4 * blurAcross(scene, first[0].tangent), 0.88 * typical(feeding, 'radiusMm'));
  // Near the apex, arteries and veins end side by side.
  const isPastThinEnd = typical(feeding, 'radiusMm') < 2.1 * blurAcross(scene, parent.tangent);
  const signs = {
    // The enhancement of a thin vessel is a guess, so only one that is bright as well is cleared by it.
    dim: clamp(
      (DIM_SHARE - share) / 0.12,
      brightness > 0.8 && typical(first, 'enhancement') > BRIGHTEST_VEIN ? -2.5 : -1,
      2.2,
    ),
    wideAndDim: !isContinuation && isWide && share < 0.85 ? 0.8 : 0,
    slight: brightness < 0.62 || isPastThinEnd ? clamp((SLIGHT_MM - trace.evidence) / 4, 0, 2.6) : 0,
    patchy: clamp((0.75 - trace.evidence / (STEP_MM * trace.poses.length)) / 0.25, -0.4, 1.5),
    astray: isContinuation ? (isPastThinEnd ? -0.3 : -1.2) : clamp((miss(field, candidate) - 1.2) / 0.5, -1.3, 2),
  };
  const sum = Object.values(signs).reduce((total, sign) => total + sign, 0);
  return sum > 0 || (sum + PASSING > 0 && passesBy(field, candidate));
}
