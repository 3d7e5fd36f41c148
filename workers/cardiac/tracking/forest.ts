import { greatest, sort } from 'd3-array';
import { resampled, tangentAt } from '../../../core/geometry/polyline';
import { distance } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import { mean, probability } from '../../../core/statistics';
import type { Centreline } from '../../../core/vessels/branches';
import { asBranches } from '../../../core/vessels/tree';
import type { VesselTree } from '../../../core/vessels/tree';
import type { Link } from '../../vessels/tracking/links';
import type { Node } from '../../vessels/tracking/pieces';
import { STEP_MM } from '../../vessels/tracking/pose';
import { measureSection } from '../../vessels/tracking/section';
import { pruned, weighedSteps } from '../../vessels/tracking/selection';
import type { Heading, Join, Step } from '../../vessels/tracking/selection';
import { withSteps } from './branches';
import { continuesInto, linksOfClick, possibleRoots } from './clicks';
import type { Proposal } from './proposal';

/** A stretch that might be an artery, but was left out of the tree. A click on it adds it. */
export interface Candidate extends Centreline {
  /** From 0 to 1: how much it looks like a coronary artery. */
  score: number;
}

/** A clicked vessel starts a tree of its own if every way to it costs more than this. */
const DEAREST_WAY = 9;
const CANDIDATE = { leastScore: -1.5, fewestNodes: 12 };
const SAME_OSTIUM_MM = 9;

function vouchFor(node: Node): void {
  Object.assign(node, { score: Math.max(node.score, 3), isVouched: true, isUnlikely: false });
}

const ostiumOf = ({ link, node }: Step): PatientPoint => link?.points.at(-1) ?? node.centre;

/** A tree, and a proposal from which it can grow. The branches that it starts with are never changed. */
export class Forest {
  private readonly taken = new Set<Node>();
  private readonly links: Link[] = [];
  private clicked?: Node;
  private readonly roots: Heading[] = [];
  private steps = new Map<Node, Step>();

  constructor(
    readonly proposal: Proposal,
    public tree: VesselTree,
  ) {
    const { model, pieces } = proposal;
    for (const branch of asBranches(tree).branches) {
      const { points, radii } = resampled(branch, STEP_MM);
      const piece = pieces.add(
        points.map((centre, n) => {
          const pose = { centre, tangent: tangentAt(points, n, 3), radiusMm: Math.max(radii[n], 1.3 * model.blurMm) };
          return { ...measureSection(model, pose), ...pose };
        }),
      );
      for (const node of piece) {
        vouchFor(node);
        node.isInTree = true;
        this.taken.add(node);
      }
      this.roots.push({ node: piece[0], way: 1 });
    }
  }

  private stepsFrom(roots: readonly Heading[], links: readonly Link[]): Map<Node, Step> {
    const { clicked } = this;
    const { scorer } = this.proposal;
    const leastScore = (join: Join): number => (clicked && continuesInto(clicked, join) ? 1 : -Infinity);
    return weighedSteps(roots, links, { ...scorer, join: (join) => Math.max(leastScore(join), scorer.join(join)) });
  }

  /** Links the proposal's pieces, and finds the likeliest way to each. */
  link(links: readonly Link[]): void {
    this.links.push(...links);
    this.steps = this.stepsFrom(this.roots, this.links);
  }

  holds(node: Node): boolean {
    return this.taken.has(node);
  }

  private add(first: Step): void {
    const steps = pruned(first).filter(({ node }) => !this.holds(node));
    this.tree = withSteps(this.tree, steps, this.proposal);
    for (const { node } of steps) this.taken.add(node);
  }

  /** The steps from the aorta that are worth keeping, the weightiest first. */
  private ostia(): Step[] {
    const firsts = [...this.steps.values()].filter(
      ({ node, parent, link, gain }) => link && !parent && gain > 0 && !this.holds(node),
    );
    return sort(firsts, (first) => -pruned(first).length);
  }

  /** The nodes that would be kept with no click. */
  likelyNodes(): Node[] {
    return this.ostia()
      .flatMap(pruned)
      .map(({ node }) => node);
  }

  /** Adds all that leaves the aorta at one ostium. The LAD and the LCX may each have found its own way there. */
  private addOstium(place: PatientPoint): void {
    for (const first of this.ostia()) if (distance(ostiumOf(first), place) < SAME_OSTIUM_MM) this.add(first);
  }

  /** Adds each tree that leaves the aorta, the left one first. */
  addOstia(leftSinus: PatientPoint): void {
    for (const place of sort(this.ostia().map(ostiumOf), (each) => distance(each, leftSinus))) this.addOstium(place);
  }

  /** Adds the vessel through `node`, from the aorta or the tree, and all that it feeds. */
  addClicked(node: Node): void {
    const wayIn = (steps: Map<Node, Step>): Step[] => {
      const way: Step[] = [];
      for (let step = steps.get(node); step && !this.holds(step.node); step = step.parent) way.push(step);
      return way;
    };
    let way = wayIn(this.steps);
    if (way.length === 0 || way.some(({ gain }) => gain <= 0)) {
      // The tree would have left it out, so the click is evidence.
      for (const each of node.piece) if (distance(each.centre, node.centre) < 10) vouchFor(each);
      this.clicked = node;
      this.link(linksOfClick(this.proposal, node));
      way = wayIn(this.steps);
      const last = way.at(-1);
      if (!last || way[0].cost - (last.parent?.cost ?? 0) > DEAREST_WAY) {
        const free = this.links.filter(({ from, to }) => to && !this.holds(from) && !this.holds(to));
        const trials = possibleRoots(this.proposal, free, node).flatMap(({ root, evidence }) => {
          const trial = wayIn(this.stepsFrom([root], free));
          return trial.length > 0 ? [{ trial, merit: evidence + trial[trial.length - 1].gain - trial[0].cost }] : [];
        });
        way = greatest(trials, ({ merit }) => merit)?.trial ?? [];
      }
    }
    const first = way.at(-1);
    if (!first) return;
    for (const step of way) step.gain = Math.max(step.gain, Number.MIN_VALUE);
    if (first.link && !first.parent) this.addOstium(ostiumOf(first));
    else this.add(first);
  }

  /** What was left out, the likeliest first. */
  candidates(): Candidate[] {
    const runs: Node[][] = [[]];
    for (const piece of this.proposal.pieces.all) {
      for (const node of piece) {
        if (node.index === 0 || this.holds(node) || node.score < CANDIDATE.leastScore) runs.push([]);
        else runs[runs.length - 1].push(node);
      }
    }
    const candidates = runs
      .filter((run) => run.length >= CANDIDATE.fewestNodes)
      .map((run) => ({
        points: run.map(({ centre }) => centre),
        radii: run.map(({ radiusMm }) => radiusMm),
        score: mean(run.map(({ score }) => probability(score))),
      }));
    return sort(candidates, ({ score }) => -score);
  }
}
