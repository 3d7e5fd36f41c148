import { greatest, range, sum } from 'd3-array';
import { distance, dot, normalized, scaled, subtract } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { clamp } from '../../../core/statistics';
import type { Node } from '../../vessels/tracking/pieces';
import { STEP_MM } from '../../vessels/tracking/pose';
import { costOfJoin } from '../../vessels/tracking/selection';
import type { Step } from '../../vessels/tracking/selection';
import { coursesOf, isInChamber, nearnessOf, placeOn } from './place';
import { veinLikeness } from './site';
import type { Site } from './site';
import { trunkShares } from './trunks';

/** What a vessel is like at a step, or a running mean of that. The direction of flow comes last. */
type Look = number[];
const [SCORE, LEVEL, ENHANCEMENT, WIDTH, RIVAL, RIVAL_ENHANCEMENT, DOWN_GROOVE, VEIN, CHAMBER, FLOW] = range(10);

/** Running means on one side of a step: over a few millimetres, and over a stretch longer than a stenosis. */
interface Trends {
  near: Look;
  far: Look;
  lengthMm: number;
}

interface Upstream extends Trends {
  /** The least calibre so far, and the last join. */
  slimmest: number;
  lastJoin: number;
  sinceJoinMm: number;
  /** Since the route left a trunk: its length, the cost of its joins, the worst of them, their gaps, and the most like a vein. */
  side: { lengthMm: number; cost: number; worstJoin: number; gapMm: number; vein: number };
}

interface Downstream extends Trends {
  /** The greatest calibre still to come along the piece, and the evidence of the best line onwards. */
  widest: number;
  evidence: number;
  /** The score and the width of what the best line runs on into, which is a wide vein if it is itself a vein. */
  outlet: number[];
}

export interface Route {
  features: number[];
  /** From 0 to 1: how far the step belongs to the main artery of a groove. */
  trunkShare: number;
  /** Since the route left a trunk: the gaps that it has crossed, and how much like a vein it has looked. */
  gapMm: number;
  vein: number;
  /** How much wider the piece gets than the route has been, as a logarithm. */
  widening: number;
}

const ON_TRUNK = { lengthMm: 0, cost: 0, worstJoin: 0, gapMm: 0, vein: 0 };

/** A link this long lies within the fork itself. */
const FREE_GAP_MM = 4;
const OUTLET_NODES = 24;

const calibre = (look: Look): number => Math.log(0.1 + look[LEVEL]) + look[WIDTH];
const flowOf = (look: Look): Vec3 => [look[FLOW], look[FLOW + 1], look[FLOW + 2]];

/** Arteries and veins run in pairs. Gives how much likelier and brighter the likeliest vessel alongside is. */
function rivalOf(node: Node, others: readonly Node[]): number[] {
  let rival: Node | undefined;
  for (const other of others) {
    if (Math.abs(other.centre[2] - node.centre[2]) > 10) continue;
    const mm = distance(other.centre, node.centre);
    if (mm > 10 || mm < 2.5 || (rival && rival.score > other.score)) continue;
    const isAbreast = Math.abs(dot(subtract(other.centre, node.centre), node.tangent)) < 0.4 * mm;
    if (isAbreast && Math.abs(dot(other.tangent, node.tangent)) > 0.7) rival = other;
  }
  return rival ? [clamp(rival.score - node.score, -5, 5), rival.enhancement - node.enhancement] : [0, 0];
}

function lookAt({ node, way }: Step, others: readonly Node[], site: Site): Look {
  const { score, level, enhancement, radiusMm, centre, tangent } = node;
  const places = coursesOf(site.heart).map((course) => placeOn(course, centre));
  const place = greatest(places, nearnessOf) ?? places[0];
  const downGroove = way * nearnessOf(place) * dot(tangent, place.tangent);
  return [clamp(score, -6, 6), level, enhancement, Math.log(radiusMm)].concat(
    rivalOf(node, others),
    [downGroove, veinLikeness(node, site), +isInChamber(site.heart, centre)],
    scaled(tangent, way),
  );
}

function outletOf({ node, way }: Step, { beyond }: Site): number[] {
  const nodes = beyond(node.piece, way, OUTLET_NODES);
  return [sum(nodes, ({ score }) => clamp(score, -6, 6)), sum(nodes, ({ radiusMm }) => radiusMm)].map(
    (total) => total / OUTLET_NODES,
  );
}

function carried(look: Look, before: Trends | undefined, mm: number): Trends {
  const lengthMm = (before?.lengthMm ?? 0) + mm;
  const blended = (trend: Look, overMm: number): Look =>
    trend.map((value, n) => value + (STEP_MM / Math.min(overMm, lengthMm)) * (look[n] - value));
  return { near: blended(before?.near ?? look, 5), far: blended(before?.far ?? look, 25), lengthMm };
}

/**
 * What the scoring model sees of each step, given parents first, once its route from the root is known. An artery
 * tapers and fades along it, and a leak into a vein widens or turns back.
 */
export function routesTo(steps: readonly Step[], site: Site): Route[] {
  const { heart } = site;
  const trunks = trunkShares(heart, steps);
  const others = steps.flatMap(({ node }) => (node.index % 3 === 0 ? [node] : []));
  const looks = steps.map((step) => lookAt(step, others, site));
  const above = new Map<Step | undefined, Upstream>();
  steps.forEach((step, n) => {
    const before = above.get(step.parent);
    const gapMm = step.link?.lengthMm ?? 0;
    const { near, far, lengthMm } = carried(looks[n], before, STEP_MM + gapMm);
    const join = clamp(step.joinScore, -8, 4);
    const [side, aside] = [before?.side ?? ON_TRUNK, 1 - trunks[n]];
    above.set(step, {
      near,
      far,
      lengthMm,
      slimmest: Math.min(before?.slimmest ?? Infinity, calibre(far)),
      lastJoin: step.link || !before ? join : before.lastJoin,
      sinceJoinMm: step.link || !before ? 0 : before.sinceJoinMm + STEP_MM,
      side: {
        lengthMm: side.lengthMm + aside * (STEP_MM + gapMm),
        cost: side.cost + aside * costOfJoin(step.link, step.joinScore),
        worstJoin: Math.max(side.worstJoin, aside * (4 - join)),
        gapMm: side.gapMm + aside * Math.max(0, gapMm - FREE_GAP_MM),
        vein: Math.max(side.vein, aside * far[VEIN]),
      },
    });
  });
  const below = new Map<Step | undefined, Downstream>();
  const evidenceOf = (step: Step): number =>
    (below.get(step)?.evidence ?? -Infinity) - costOfJoin(step.link, step.joinScore);
  for (let n = steps.length - 1; n >= 0; n--) {
    const step = steps[n];
    const best = greatest(step.children, evidenceOf);
    const evidence = best ? Math.max(0, evidenceOf(best)) : 0;
    const along = below.get(step.children.find(({ link }) => !link));
    const { near, far, lengthMm } = carried(looks[n], evidence > 0 ? below.get(best) : along, STEP_MM);
    const widest = Math.max(calibre(near), along?.widest ?? -Infinity);
    const outlet = (evidence > 0 ? below.get(best) : along)?.outlet ?? outletOf(step, site);
    below.set(step, {
      near,
      far,
      lengthMm,
      widest,
      outlet,
      evidence: evidence + 0.1 * clamp(step.node.score + 1, -3, 3),
    });
  }
  return steps.map((step, at) => {
    const [up, down] = [above.get(step), below.get(step)] as [Upstream, Downstream];
    const { centre } = step.node;
    const ahead = normalized(flowOf(down.near));
    const [{ gapMm, vein }, widening] = [up.side, Math.max(0, down.widest - up.slimmest)];
    const features = [
      ...[trunks[at], Math.sqrt(gapMm), widening, vein],
      ...[up.near[SCORE], up.far[SCORE], down.near[SCORE], down.far[SCORE]],
      ...[Math.asinh(down.evidence), Math.log(2 + down.lengthMm)],
      ...[LEVEL, ENHANCEMENT, WIDTH].flatMap((n) => [down.near[n], up.far[n], down.far[n] - up.far[n]]),
      ...[calibre(down.near), calibre(up.near)].map((value) => Math.max(0, value - up.slimmest)),
      ...[up.lastJoin, up.lastJoin * Math.exp(-up.sinceJoinMm / 20), Math.log(1 + step.cost), up.lengthMm / 100],
      ...[Math.log(5 + up.side.lengthMm), Math.log(1 + up.side.cost), up.side.worstJoin, down.far[VEIN]],
      ...[dot(flowOf(up.near), flowOf(down.near)), dot(flowOf(up.far), flowOf(down.far))],
      ...[dot(ahead, normalized(subtract(centre, heart.root.centre))), dot(ahead, heart.axes.apical)],
      ...[up.near[DOWN_GROOVE], down.far[DOWN_GROOVE], up.far[CHAMBER], down.far[CHAMBER]],
      dot(subtract(centre, heart.axes.base), heart.axes.apical) / 100,
      distance(centre, heart.root.centre) / (up.lengthMm + 20),
      ...down.outlet.map((value) => value * Math.exp(-down.lengthMm / 40)),
      ...[RIVAL, RIVAL_ENHANCEMENT].map((n) => up.near[n] + down.far[n]),
    ];
    return { features, trunkShare: trunks[at], gapMm, vein, widening };
  });
}
