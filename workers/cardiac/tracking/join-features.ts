import { greatest } from 'd3-array';
import { distance, dot, moved, norm, normalized, scaled, subtract } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import { clamp, mean, near } from '../../../core/statistics';
import { nodesFrom } from '../../vessels/tracking/continuation';
import type { Node } from '../../vessels/tracking/pieces';
import type { Heading, Join } from '../../vessels/tracking/selection';
import type { Heart } from '../anatomy/heart';
import { coursesOf, isInChamber, nearnessOf, placeOn } from './place';
import { veinLikeness } from './site';
import type { Site } from './site';

interface Summary {
  score: number;
  level: number;
  enhancement: number;
  width: number;
  span: number;
  way: Vec3;
}

/** A stretch close to the join, and one that says more of the vessel, in nodes. */
const [NEAR, FAR] = [8, 32];

/** The nodes from a heading on: downstream if `count` is positive, else upstream. */
const stretch = ({ node, way }: Heading, count: number): Node[] =>
  nodesFrom({ node, way: count * way > 0 ? 1 : -1 }, Math.abs(count) + 1);

function summary(nodes: readonly Node[]): Summary {
  let [score, level, enhancement, width] = [0, 0, 0, 0];
  for (const node of nodes) {
    score += clamp(node.score, -6, 6) / nodes.length;
    level += node.level / nodes.length;
    enhancement += node.enhancement / nodes.length;
    width += node.radiusMm / nodes.length;
  }
  const way = normalized(subtract(nodes[nodes.length - 1].centre, nodes[0].centre));
  return { score, level, enhancement, width: Math.log(width), span: Math.log(nodes.length), way };
}

const looks = ({ score, level, enhancement, width }: Summary): number[] => [score, level, enhancement, width];
const change = (from: Summary, to: Summary): number[] => looks(to).map((value, n) => value - looks(from)[n]);

/** How a vessel that goes on from the child differs from it, weighted by how much of it there is. */
function sequel(nodes: readonly Node[], child: Summary): number[] {
  const share = Math.sqrt(nodes.length / FAR);
  return [share, ...change(child, nodes.length > 0 ? summary(nodes) : child).map((value) => share * value)];
}

function linkAndChild({ parent, link, child }: Join, site: Site): number[] {
  const { heart, beyond } = site;
  const { piece } = child.node;
  const [near, far] = [NEAR, FAR].map((count) => summary(stretch(child, count)));
  const whole = stretch(child, 3 * FAR);
  const [first, second] = [whole.slice(0, 1 + (whole.length >> 1)), whole.slice(whole.length >> 1)].map(summary);
  // A branch begins at its parent. A vein that crosses an artery goes on behind the join, and widens there.
  const own = stretch(child, -FAR).slice(1);
  const behind = [...own, ...beyond(piece, child.way > 0 ? -1 : 1, FAR - own.length)];
  const atParent = behind.findIndex((node) => node.piece === parent?.node.piece);
  return [
    ...[Math.log(1 + link.lengthMm), Math.log(1 + link.lengthMm * link.meanCost)],
    ...[Math.sqrt(link.meanHeight), Math.log(0.003 + link.leastHeight)],
    ...[link.meanBrightness, link.leastBrightness, link.leastBrightness / (0.1 + near.level)],
    ...[link.meanScore, mean(link.points.map((point) => +isInChamber(heart, point)))],
    mean(stretch(child, FAR).map((node) => veinLikeness(node, site))),
    ...[...looks(near), ...looks(far), Math.log(whole.length), second.score],
    // An artery tapers and fades.
    ...[second.width - first.width, second.level - first.level],
    ...[Math.log(1 + own.length), +(atParent >= 0), ...sequel(atParent < 0 ? behind : behind.slice(0, atParent), far)],
    ...sequel(beyond(piece, child.way, FAR), second),
  ];
}

/** How far the child's axis, drawn backwards, passes from the parent's wall. A branch's hits it, and a vein's passes over. */
function missMm(parent: Heading, child: Heading): number {
  const start = stretch(child, NEAR);
  const [from, back] = [start[start.length >> 1].centre, summary(start).way];
  const misses = near(parent.node.piece, parent.node.index, NEAR).map(({ centre, radiusMm }) => {
    const offset = subtract(centre, from);
    return norm(moved(offset, back, -Math.min(0, dot(offset, back)))) - radiusMm;
  });
  return Math.min(...misses);
}

/** How near the places all lie to the groove that they best share, and how far down it the gap and the child lead. */
function alongGroove(heart: Heart, places: [from: PatientPoint, to: PatientPoint, beyond: PatientPoint]): number[] {
  const fits = coursesOf(heart).map((course) => {
    const [from, to, beyond] = places.map((place) => placeOn(course, place));
    const nearness = Math.min(...[from, to, beyond].map(nearnessOf));
    return [1, Math.tanh((to.arcMm - from.arcMm) / 12), Math.tanh((beyond.arcMm - to.arcMm) / 12)].map(
      (value) => value * nearness,
    );
  });
  return greatest(fits, ([nearness]) => nearness) ?? fits[0];
}

/** What the scoring model sees of a join between two pieces: the gap, the angles, the taper and the place. */
export function joinFeatures(join: Join, parent: Heading, site: Site): number[] {
  const { child, link } = join;
  const { root, axes } = site.heart;
  const [near, far, beyond] = [-NEAR, -FAR, FAR].map((count) => summary(stretch(parent, count)));
  const onwards = stretch(child, FAR);
  const [childNear, childFar] = [summary(stretch(child, NEAR)), summary(onwards)];
  const [from, to, end] = [parent.node.centre, child.node.centre, onwards[onwards.length - 1].centre];
  const flow = scaled(parent.node.tangent, parent.way);
  const across = normalized(subtract(to, from));
  const outwards = (place: PatientPoint): Vec3 => normalized(subtract(place, root.centre));
  return [
    ...linkAndChild(join, site),
    ...[...looks(near), far.score, far.span, beyond.span, beyond.span * beyond.score],
    ...[...change(near, childNear), ...change(far, childFar)],
    ...[dot(flow, across), dot(across, childNear.way), dot(flow, childNear.way), -dot(far.way, childFar.way)],
    ...[distance(from, to) / (0.1 + link.lengthMm), Math.tanh(missMm(parent, child) / 2)],
    ...[dot(childFar.way, outwards(end)), dot(across, outwards(from)), dot(childFar.way, axes.apical)],
    ...alongGroove(site.heart, [from, to, end]),
  ];
}

/** The same for a join to the aorta. It does not ask which sinus, so that an anomalous origin scores as well. */
export function ostiumFeatures(join: Join, site: Site): number[] {
  const { child, link } = join;
  const { root } = site.heart;
  const ostium = link.points[link.points.length - 1];
  const out = subtract(ostium, root.centre);
  const heightMm = dot(out, root.axis);
  const { way } = summary(stretch(child, NEAR));
  const across = normalized(subtract(child.node.centre, ostium));
  return [
    ...linkAndChild(join, site),
    ...[Math.tanh(Math.max(0, heightMm) / 20), Math.tanh(Math.max(0, -heightMm) / 20)],
    ...[dot(way, normalized(out)), dot(way, across)],
  ];
}
