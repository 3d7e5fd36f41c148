/** Turns a scan with known arteries into examples for the scoring model. */
import { distance } from '../../../core/geometry/vec3';
import type { Heart } from '../../../workers/cardiac/anatomy/heart';
import { joinScorer } from '../../../workers/cardiac/tracking/coronary-scorer';
import { joinFeatures, ostiumFeatures } from '../../../workers/cardiac/tracking/join-features';
import { linksBetween } from '../../../workers/cardiac/tracking/linking';
import { Proposal } from '../../../workers/cardiac/tracking/proposal';
import { routesTo } from '../../../workers/cardiac/tracking/route-features';
import { logOdds } from '../../../workers/cardiac/tracking/scoring-model';
import type { Perceptron, ScoringModel } from '../../../workers/cardiac/tracking/scoring-model';
import { sectionFeatures } from '../../../workers/cardiac/tracking/section-features';
import { siteOf } from '../../../workers/cardiac/tracking/site';
import { MinimalPaths } from '../../../workers/vessels/paths/minimal-paths';
import type { Link } from '../../../workers/vessels/tracking/links';
import type { Node, Piece, Pieces } from '../../../workers/vessels/tracking/pieces';
import { STEP_MM } from '../../../workers/vessels/tracking/pose';
import { headingsFrom, spanningTree } from '../../../workers/vessels/tracking/selection';
import type { Heading, Join } from '../../../workers/vessels/tracking/selection';
import type { Case } from './cases';
import { labelsOf, markedVessels, phantomVessels } from './known-vessels';
import type { KnownArtery, KnownVessels, Labels, Match } from './known-vessels';
import type { Example } from './perceptron';

/** The pieces that were proposed on a scan, with the truth of each node. */
export interface Lesson {
  /** The group with which it is left out of a fit. */
  fold: number;
  weight: number;
  heart: Heart;
  pieces: Pieces;
  features: Map<Node, Float32Array>;
  known: KnownVessels;
  labels: Labels;
  inVeins: Set<Node>;
}

export interface LinkedLesson extends Omit<Lesson, 'pieces'> {
  pieces: Piece[];
  links: Link[];
}

/** Each copy of a real heart counts for this many phantoms. At 5, the fit did worse on a patient who was left out. */
const REAL_WEIGHT = 2;
/** A vein in the tree misleads more than any other false branch. */
const VEIN_WEIGHT = 3;
const BLANK: Perceptron = { hidden: [], output: [0] };

export function lessonOf(
  { volume, truth, landmarks = [], known: given }: Case & { known?: KnownVessels },
  heart: Heart,
  fold: number,
  network: number[][],
): Lesson {
  const proposal = new Proposal(volume, { network, section: BLANK, join: BLANK, ostium: BLANK, route: BLANK }, heart);
  const { pieces, field } = proposal;
  const features = new Map<Node, Float32Array>();
  for (const piece of proposal.grow())
    sectionFeatures(piece, field, heart).forEach((row, n) => features.set(piece[n], Float32Array.from(row)));
  const known = given ?? (truth ? phantomVessels(truth) : markedVessels(landmarks, pieces));
  return { fold, weight: truth ? 1 : REAL_WEIGHT, heart, pieces, features, known, ...labelsOf(pieces.all, known) };
}

function exampleAt(
  { weight, inVeins }: Omit<Lesson, 'pieces'>,
  node: Node,
  features: ArrayLike<number>,
  isTrue: boolean,
): Example {
  return { features, isTrue, weight: weight * (!isTrue && inVeins.has(node) ? VEIN_WEIGHT : 1) };
}

export function sectionExamples(lesson: Omit<Lesson, 'pieces'>): Example[] {
  const { features, labels, weight } = lesson;
  return [...features]
    .filter(([node]) => labels.get(node) !== 'unknown')
    .map(([node, row]) => ({ features: row, isTrue: labels.has(node), weight }));
}

export function rescore({ features }: Pick<Lesson, 'features'>, section: Perceptron): void {
  for (const [node, row] of features) node.score = logOdds(section, row);
}

export function linked(lesson: Lesson, section: Perceptron): LinkedLesson {
  const { pieces, heart } = lesson;
  rescore(lesson, section);
  pieces.cutAtUnlikely();
  return { ...lesson, pieces: pieces.all, links: linksBetween(pieces, new MinimalPaths(pieces.field), heart) };
}

/** Where a heading lies on an artery, judged by the nodes just downstream (`side` 1) or upstream of it. */
function flowAt(labels: Labels, { node, way }: Heading, side: 1 | -1): Match | 'unknown' | undefined {
  const found = [3, 5, 7, 9, 1].flatMap((steps) => {
    const other = node.piece[node.index + side * way * steps] as Node | undefined;
    return other ? [{ steps, match: labels.get(other) }] : [];
  });
  if (found.length === 0) found.push({ steps: 0, match: labels.get(node) });
  const along = found.flatMap(({ steps, match }) =>
    typeof match === 'object' && match.way === way
      ? [{ ...match, depthMm: match.depthMm - side * steps * STEP_MM }]
      : [],
  );
  const unknown = found.filter(({ match }) => match === 'unknown');
  if (2 * along.length > found.length) return along[0];
  return 2 * (along.length + unknown.length) > found.length ? 'unknown' : undefined;
}

/** The arteries on the way to a match, the root last, each with the depth at which the way leaves it. */
function wayTo({ artery, depthMm }: Match): Map<KnownArtery, number> {
  const way = new Map([[artery, depthMm]]);
  for (let at = artery; at.parent; at = at.parent) way.set(at.parent, at.depthMm);
  return way;
}

/** Whether blood flows through a join, or undefined if that is not known or its parent is no artery. */
function isTrueJoin(labels: Labels, { parent, link, child }: Join): boolean | undefined {
  const from = parent && flowAt(labels, parent, -1);
  const to = flowAt(labels, child, 1);
  if (to === 'unknown' || from === 'unknown' || (parent && !from)) return undefined;
  if (!to) return false;
  const down = wayTo(to);
  let backMm: number;
  let forkMm = 0;
  if (from) {
    const shared = [...wayTo(from)].find(([artery]) => down.has(artery));
    if (!shared) return false;
    forkMm = Math.min(shared[1], down.get(shared[0]) ?? 0);
    backMm = from.depthMm - forkMm;
  } else backMm = distance([...down.keys()][down.size - 1].points[0], link.points[link.points.length - 1]) - 2;
  // A link that goes back to a fork, or is much shorter than the true way, is a short cut.
  const errorMm = Math.max(backMm, to.depthMm - forkMm - 1.4 * link.lengthMm - 3);
  return errorMm < 5 ? true : errorMm < 10 ? undefined : false;
}

export function joinExamples(lesson: LinkedLesson): Record<'join' | 'ostium', Example[]> {
  const examples: Record<'join' | 'ostium', Example[]> = { join: [], ostium: [] };
  const site = siteOf(lesson.heart, lesson.pieces);
  const both = (node: Node): Heading[] => [1 as const, -1 as const].map((way) => ({ node, way }));
  for (const link of lesson.links) {
    const { from, to } = link;
    const ends: [Heading[] | [undefined], Node][] = to
      ? [
          [both(from), to],
          [both(to), from],
        ]
      : [[[undefined], from]];
    for (const [parents, far] of ends) {
      for (const join of parents.flatMap((parent) => headingsFrom(far).map((child) => ({ parent, link, child })))) {
        const isTrue = isTrueJoin(lesson.labels, join);
        if (isTrue === undefined) continue;
        const features = join.parent ? joinFeatures(join, join.parent, site) : ostiumFeatures(join, site);
        examples[join.parent ? 'join' : 'ostium'].push(exampleAt(lesson, join.child.node, features, isTrue));
      }
    }
  }
  return examples;
}

/** A step is true if it lies on an artery and runs with its flow. */
export function routeExamples(lesson: LinkedLesson, model: Pick<ScoringModel, 'join' | 'ostium'>): Example[] {
  const site = siteOf(lesson.heart, lesson.pieces);
  const steps = spanningTree([], lesson.links, joinScorer(model, site));
  return routesTo(steps, site).flatMap(({ features }, n) => {
    const match = lesson.labels.get(steps[n].node);
    return match === 'unknown' ? [] : [exampleAt(lesson, steps[n].node, features, match?.way === steps[n].way)];
  });
}
