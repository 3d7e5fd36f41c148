import { group } from 'd3-array';
import FlatQueue from 'flatqueue';
import { clamp, probability } from '../../../core/statistics';
import type { RidgeField } from '../paths/ridge-field';
import type { Link } from './links';
import type { Node, Piece } from './pieces';
import { STEP_MM } from './pose';

/** A node, and the way along its piece that blood would flow. */
export interface Heading {
  node: Node;
  way: 1 | -1;
}

/** Blood flowing through a link. With no parent, it comes from the pool. */
export interface Join {
  parent?: Heading;
  link: Link;
  child: Heading;
}

/** A node in its place in a tree. */
export interface Step extends Heading {
  parent?: Step;
  children: Step[];
  /** How it is reached, unless along its piece, and the log odds of that. */
  link?: Link;
  joinScore: number;
  /** Minus the log of the probability of the whole way from the root. */
  cost: number;
  /** The log odds that it belongs to the tree, by this route. */
  score: number;
  /** What is gained by keeping it with the best of all that it feeds, in millimetres of sure vessel. */
  gain: number;
}

/** What a kind of vessel looks like. Each score is in log odds. */
export interface Scorer {
  /** Whether each section of a piece belongs to the tree. */
  sections: (piece: Piece, field: RidgeField) => number[];
  /** Whether blood flows through a join, if its parent belongs to the tree. */
  join: (join: Join) => number;
  /** Whether each step belongs to the tree, now that its route is known. Parents come first. */
  route: (steps: readonly Step[]) => number[];
}

/** Neighbouring sections tell much the same, so each counts for this share of its doubt. */
const SECTION_SHARE = 0.12;
/** A missed artery is a worse fault than a false twig, so a step this likely is worth keeping. */
const LEAST_PROBABILITY = 0.4;
/** The length of sure vessel that a branch, or a whole tree, must show. It keeps stubs out. */
const PRICE_MM = { branch: 2, root: 5 };
const COST_PER_GAP_MM = 0.08;
/** No route is followed beyond this cost. */
const DEAREST = 35;

/** Minus the log of the probability. */
const surprise = (logOdds: number): number => Math.log1p(Math.exp(-logOdds));

/** What passing through a link adds to a route's cost. */
export const costOfJoin = (link: Link | undefined, joinScore: number): number =>
  link ? surprise(joinScore) + COST_PER_GAP_MM * link.lengthMm : 0;

/**
 * A long link must not undercut the pieces that lie along it. A gap to the pool is a last resort, or an artery that
 * passes near the aorta would leave it there and not through its own trunk.
 */
const costOfLeap = ({ to, lengthMm }: Link): number =>
  to ? COST_PER_GAP_MM * Math.max(0, lengthMm - 12) : clamp(lengthMm - 4, 0, 5);

/** The ways in which blood may leave a link at `node`. */
export function headingsFrom(node: Node): Heading[] {
  const { piece, index } = node;
  return [
    ...(index < piece.length - 2 ? [{ node, way: 1 as const }] : []),
    ...(index > 1 ? [{ node: piece[index < piece.length - 2 ? index - 1 : index], way: -1 as const }] : []),
  ];
}

/**
 * The likeliest way to every node that can be reached, by Dijkstra's method, from `roots` and, through its links, from
 * the pool. Parents come before their children.
 */
export function spanningTree(
  roots: readonly Heading[],
  links: readonly Link[],
  scoreJoin: (join: Join) => number,
): Step[] {
  const linksAt = group(
    links.flatMap((link) => [
      { at: link.to, far: link.from, link },
      ...(link.to ? [{ at: link.from, far: link.to, link }] : []),
    ]),
    ({ at }) => at,
  );
  const steps = new Map<Node, Step>();
  const queue = new FlatQueue<Step>();
  const offer = ({ node, way }: Heading, parent?: Step, link?: Link, joinScore = Infinity): void => {
    // The tree so far is certain. If it cost anything, a new vessel would join a short branch rather than a long one.
    const doubt = node.isInTree ? 0 : SECTION_SHARE * surprise(node.score + 1);
    const cost = (parent?.cost ?? 0) + costOfJoin(link, joinScore) + (link ? costOfLeap(link) : 0) + doubt;
    if (cost < DEAREST)
      queue.push({ node, way, parent, children: [], link, joinScore, cost, score: node.score, gain: 0 }, cost);
  };
  const offerLinks = (parent?: Step): void => {
    for (const { far, link } of linksAt.get(parent?.node) ?? []) {
      for (const child of headingsFrom(far))
        if (!steps.has(child.node)) offer(child, parent, link, scoreJoin({ parent, link, child }));
    }
  };
  for (const root of roots) offer(root);
  offerLinks();
  for (let step = queue.pop(); step; step = queue.pop()) {
    if (steps.has(step.node)) continue;
    steps.set(step.node, step);
    step.parent?.children.push(step);
    const next = step.node.piece[step.node.index + step.way] as Node | undefined;
    if (next && !steps.has(next)) offer({ node: next, way: step.way }, step);
    offerLinks(step);
  }
  return [...steps.values()];
}

/** The likeliest route to each node, with each step scored on it, and the evidence summed from the tips to the roots. */
export function weighedSteps(
  roots: readonly Heading[],
  links: readonly Link[],
  scorer: Omit<Scorer, 'sections'>,
): Map<Node, Step> {
  const steps = spanningTree(roots, links, scorer.join);
  scorer.route(steps).forEach((score, n) => (steps[n].score = score));
  for (const step of steps.toReversed()) {
    step.gain += STEP_MM * (probability(step.score) - LEAST_PROBABILITY);
    if (step.link) step.gain -= surprise(step.joinScore) + PRICE_MM[step.parent ? 'branch' : 'root'];
    if (step.parent) step.parent.gain += Math.max(0, step.gain);
  }
  return new Map(steps.map((step) => [step.node, step]));
}

/** `first`, and all that it feeds and is worth keeping. */
export function pruned(first: Step): Step[] {
  const kept = [first];
  for (const { children } of kept) kept.push(...children.filter((child) => child.gain > 0));
  return kept;
}
