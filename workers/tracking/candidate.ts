import { tangentAt } from '../../core/geometry/polyline';
import { distance, dot, lerp, moved, normalized, subtract } from '../../core/geometry/vec3';
import { follow, followToTree } from './follow';
import type { Field, Trace } from './follow';
import type { Lead } from './leads';
import { upstreamOf } from './network';
import type { Node } from './network';
import { reversed, STEP_MM } from './particles';
import type { Pose } from './particles';
import { refined } from './refine';
import { measureSection, typical } from './section';
import type { Section } from './section';

/** A run of the filter, and how it would join the tree. */
export interface Candidate {
  /** Missing when the vessel does not lead back to the tree. */
  parent?: Node;
  /** From the parent's centre to the first of `sections`. */
  link: Section[];
  sections: Section[];
  trace: Trace;
  /** Where the run began, turned round. */
  facingBack: Section;
  /** Whether it carries on from the end of a branch, in that branch's direction. */
  isContinuation: boolean;
}

/** The least evidence for a branch. Noise and specks of calcium do not add up to it. */
const LEAST_EVIDENCE_MM = 3.5;
/** A side branch that leaves at a shallow angle is first seen this far from its origin. */
const LONGEST_WAY_BACK_MM = 14;
/** A run's last steps may have veered off, so its continuation can leave from this far back. */
const TIP_STEPS = 6;
const HEADING_STEPS = 10;

/** The sections on the straight way between two others. */
export function bridge({ scene }: Field, from: Pose, to: Pose): Section[] {
  const steps = Math.round(distance(from.centre, to.centre) / STEP_MM);
  const tangent = normalized(subtract(to.centre, from.centre));
  const radiusMm = Math.min(from.radiusMm, to.radiusMm);
  return Array.from({ length: Math.max(0, steps - 1) }, (_, n) => {
    const centre = lerp(from.centre, to.centre, (n + 1) / steps);
    const section = measureSection(scene, { centre, tangent, radiusMm });
    return { ...section, centre, radiusMm: Math.min(radiusMm, section.radiusMm) };
  });
}

/** The node of `nodes` that a branch comes from: near its first section, and near the line that leads into it. */
export function originAmong(nodes: readonly Node[], first: Pose): Node {
  const cost = ({ centre }: Node): number => {
    const behind = Math.max(0, dot(subtract(first.centre, centre), first.tangent));
    return distance(centre, moved(first.centre, first.tangent, -behind)) + 0.5 * distance(centre, first.centre);
  };
  return nodes.reduce((best, node) => (cost(node) < cost(best) ? node : best));
}

function endsWithin({ children }: Node, steps: number): boolean {
  return children.length === 0 || (steps > 0 && children.every((child) => endsWithin(child, steps - 1)));
}

function continues(parent: Node, sections: Section[], { tip }: Lead): boolean {
  const heading = (run: Pose[]): Pose['tangent'] =>
    tangentAt(
      run.map(({ centre }) => centre),
      0,
      HEADING_STEPS,
    );
  const behind = upstreamOf(parent, HEADING_STEPS);
  const straightness = -dot(heading(behind), heading(sections));
  if (endsWithin(parent, TIP_STEPS)) return straightness > 0.55;
  const isNarrower = typical(sections.slice(0, 2 * HEADING_STEPS), 'radiusMm') < typical(behind, 'radiusMm');
  return (
    tip !== undefined && distance(tip.centre, parent.centre) < TIP_STEPS * STEP_MM && straightness > 0.75 && isNarrower
  );
}

/** Follows a lead outwards, and then back to where it leaves the tree. */
export function candidateFrom(field: Field, lead: Lead): Candidate | undefined {
  const { start, tip } = lead;
  const { scene, network } = field;
  const trace = follow(field, start);
  if (trace.evidence < LEAST_EVIDENCE_MM) return undefined;
  const facingBack = reversed({ ...start, ...trace.poses[0] });
  const wayBack = followToTree(field, facingBack, LONGEST_WAY_BACK_MM);
  const whole = refined(scene, [...(wayBack ?? []).toReversed().map(reversed), ...trace.poses]);
  // Inside its parent, a branch's own sections only find the parent's walls.
  const clear = whole.findIndex(({ centre }) => !network.covers(centre, 0.4));
  if (clear < 0) return undefined;
  const sections = whole.slice(clear);
  const neighbours = wayBack ? network.within(sections[0].centre, 2.5) : [];
  const origins = neighbours.length > 0 ? neighbours : tip && upstreamOf(tip, TIP_STEPS);
  const parent = origins && originAmong(origins, sections[0]);
  const link = parent ? bridge(field, parent, sections[0]) : [];
  return {
    parent,
    link,
    sections,
    trace,
    facingBack,
    isContinuation: parent !== undefined && continues(parent, sections, lead),
  };
}
