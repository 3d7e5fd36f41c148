import { distance, dot, lerp, moved, normalized, scaled, subtract } from '../../core/geometry/vec3';
import { evidenceOf, follow, followToTree } from './follow';
import type { Field, Trace } from './follow';
import { gapLeads, settled, wallLeads } from './leads';
import type { Lead } from './leads';
import { Network, upstreamOf } from './network';
import type { Node } from './network';
import { STEP_MM } from './particles';
import type { Pose } from './particles';
import { poolsAhead } from './pools';
import { refined } from './refine';
import { measureSection } from './section';
import type { Section } from './section';
import { looksLikeVein, objectionTo } from './vetting';

/** The least evidence for a branch. Noise and specks of calcium do not add up to it. */
const LEAST_EVIDENCE_MM = 3.5;
/** A side branch that leaves at a shallow angle is first seen this far from its origin. */
const LONGEST_WAY_BACK_MM = 14;
/** Several times the length of any coronary tree. */
const MOST_NODES = 6000;

export function reversed<Facing extends Pose>(pose: Facing): Facing {
  return { ...pose, tangent: scaled(pose.tangent, -1) };
}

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

/** Grows a tree from its leads, the most promising first, so that the main arteries claim their ground early. */
export class Growth {
  private readonly leads: Lead[] = [];
  private readonly veins = new Network();
  private readonly failed: Section[] = [];

  /** While the tree is not `rooted`, a branch may be what feeds it, and so be wider than the one that it leaves. */
  constructor(
    private readonly field: Field,
    private readonly rooted: boolean,
  ) {}

  /** Adds a run to the tree, and looks for leads along its wall and beyond its end. */
  accept(sections: Section[], { ending, forks }: Trace, parent?: Node): Node[] {
    const { scene, network } = this.field;
    const nodes = network.add(sections, parent);
    const tip = nodes[nodes.length - 1];
    tip.ending = ending === 'faded' && poolsAhead(scene, tip, 2, 0.3).length > 0 ? 'blood pool' : ending;
    this.leads.push(...forks.map((fork) => ({ start: settled(scene, fork) })), ...wallLeads(this.field, nodes));
    if (ending !== 'edge of scan') this.leads.push(...gapLeads(this.field, tip));
    const promise = ({ start, tip }: Lead): number => start.contrast * start.level * (tip ? 2 : 1);
    this.leads.sort((a, b) => promise(a) - promise(b));
    return nodes;
  }

  /** Follows the leads, and yields the nodes of each branch that it adds. */
  *branches(): Generator<Node[]> {
    const { scene, network } = this.field;
    for (let lead; (lead = this.leads.pop()) && network.nodes.length < MOST_NODES;) {
      const { start, tip } = lead;
      if (
        network.covers(start.centre, 0.3) ||
        this.veins.covers(start.centre) ||
        tip?.children.length ||
        evidenceOf(scene, start)[0] < -0.3
      )
        continue;
      const isRepeat = (other: Section): boolean =>
        distance(other.centre, start.centre) < 0.8 && dot(other.tangent, start.tangent) > 0.8;
      if (!tip && this.failed.some(isRepeat)) continue;
      const nodes = this.tryLead(lead);
      if (nodes) yield nodes;
      else if (!tip) this.failed.push(start);
    }
  }

  private tryLead({ start, tip }: Lead): Node[] | undefined {
    const { field } = this;
    const trace = follow(field, start);
    if (trace.evidence < LEAST_EVIDENCE_MM) return undefined;
    const facingBack = reversed({ ...start, ...trace.poses[0] });
    const wayBack = followToTree(field, facingBack, LONGEST_WAY_BACK_MM);
    const sections = refined(field.scene, [...(wayBack ?? []).reverse().map(reversed), ...trace.poses]);
    // Inside its parent, a branch's own sections only find the parent's walls.
    const clear = sections.findIndex(({ centre }) => !field.network.covers(centre, 0.4));
    if (clear < 0) return undefined;
    const own = sections.slice(clear);
    const neighbours = field.network.within(own[0].centre, 2.5);
    const origins = wayBack && neighbours.length > 0 ? neighbours : tip && upstreamOf(tip, 4);
    const parent = origins && originAmong(origins, own[0]);
    const link = parent ? bridge(field, parent, own[0]) : [];
    const candidate = { parent, link, sections: own, trace, rooted: this.rooted, facingBack };
    const isVein = looksLikeVein(field, candidate, this.veins);
    const objection = isVein ? `vein ${isVein}` : objectionTo(field, candidate);
    if (isVein) this.veins.add(own);
    return objection ? undefined : this.accept([...link, ...own], trace, parent);
  }
}
