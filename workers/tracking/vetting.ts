import { distance } from '../../core/geometry/vec3';
import { median, quantile } from '../../core/statistics';
import { evidenceOf, follow } from './follow';
import type { Field, Trace } from './follow';
import { upstreamOf } from './network';
import type { Network, Node } from './network';
import { STEP_MM } from './particles';
import { poolsAhead } from './pools';
import { blurAcross } from './scene';
import type { Section } from './section';

/** A run of the filter, and how it would join the tree. */
export interface Candidate {
  parent?: Node;
  /** From the parent's centre to the first of `sections`. */
  link: Section[];
  sections: Section[];
  trace: Trace;
  /** Where the run began, turned round. */
  facingBack: Section;
  rooted: boolean;
}

/** The steps on either side of a junction that are compared. */
const COMPARED_STEPS = 22;

function typical(run: readonly Section[], key: 'radiusMm' | 'level' | 'enhancement' | 'contrast'): number {
  return median(run.map((section) => section[key]));
}

/** Whether the vessel goes on, on the far side of the artery that it seems to leave. */
function passesBy(field: Field, { facingBack, parent, sections }: Candidate): boolean {
  const { poses } = follow(field, facingBack, { longestMm: 24 });
  if (!parent || poses.length === 0) return false;
  const gaps = poses.map(({ centre }) => distance(centre, parent.centre));
  const beyond = poses
    .slice(gaps.indexOf(Math.min(...gaps)))
    .filter(({ centre }) => !field.network.covers(centre, 1.2));
  return (
    beyond.length * STEP_MM > 4 &&
    sections.every(({ centre }) => distance(centre, beyond[beyond.length - 1].centre) > 3)
  );
}

export function looksLikeVein(field: Field, candidate: Candidate, veins: Network): string | undefined {
  const { scene } = field;
  const { parent, sections } = candidate;
  const feeding = parent && upstreamOf(parent, 2 * COMPARED_STEPS);
  const arterial = feeding ? Math.min(1, typical(feeding, 'enhancement')) : 1;
  const first = sections.slice(0, COMPARED_STEPS);
  if (typical(first, 'enhancement') < 0.7 * arterial) return 'dim';
  const wide = sections.filter(({ radiusMm, tangent }) => radiusMm > 2.1 * blurAcross(scene, tangent));
  const isBright = typical(first, 'level') - scene.background > 0.62 * arterial * (scene.blood - scene.background);
  if (isBright) return undefined;
  if (wide.length > 12 && typical(wide, 'enhancement') < 0.72 * arterial) return 'dim where wide';
  if (sections.filter(({ centre }) => veins.covers(centre)).length > 6) return 'drains';
  if (
    sections.length > 2 * COMPARED_STEPS &&
    typical(sections.slice(-COMPARED_STEPS), 'level') - scene.background >
      1.15 * (typical(first, 'level') - scene.background)
  )
    return 'swells';
  return passesBy(field, candidate) ? 'passes' : undefined;
}

/** Why a candidate is not a branch of this artery, if it is not. */
export function objectionTo(
  { scene, network }: Field,
  { parent, link, sections, trace, rooted }: Candidate,
): string | undefined {
  if (!parent) return 'unattached';
  const first = sections.slice(0, COMPARED_STEPS);
  const apart = sections.filter(({ centre }) => !network.covers(centre, 1.5));
  const gapMm =
    STEP_MM *
    [...link, ...first.slice(0, 6)].filter(
      (section) => !network.covers(section.centre) && evidenceOf(scene, section)[0] < 0,
    ).length;
  const evidence = STEP_MM * apart.reduce((sum, section) => sum + evidenceOf(scene, section)[0], 0);
  if (evidence < 3 + gapMm) return 'too short';
  if (evidence < 0.45 * STEP_MM * apart.length && evidence < 30) return 'patchy';
  if (
    evidence < 12 &&
    trace.ending !== 'edge of scan' &&
    poolsAhead(scene, sections[sections.length - 1], 2, 0.3).length > 0 &&
    rooted
  )
    return 'part of a chamber';
  if (
    rooted &&
    typical(first, 'radiusMm') >
      1.2 *
        quantile(
          upstreamOf(parent, 60).map(({ radiusMm }) => radiusMm),
          0.8,
        ) +
        0.2
  )
    return 'wider than its parent';
  return undefined;
}
