import { greatest } from 'd3-array';
import { offsetAt } from '../../../core/geometry/grid';
import { evenlySpaced, nearestIndex } from '../../../core/geometry/polyline';
import type { Tube } from '../../../core/geometry/polyline';
import { distance, dot, moved, normalized, subtract } from '../../../core/geometry/vec3';
import { clamp, mean, median, near, probability } from '../../../core/statistics';
import type { Branch, Centreline } from '../../../core/vessels/branches';
import { nearestOnTubes } from '../../../core/vessels/nearest-on-tree';
import { asBranches } from '../../../core/vessels/tree';
import type { VesselTree } from '../../../core/vessels/tree';
import { addBranch } from '../../../core/vessels/tree-building';
import type { IntensityModel } from '../../vessels/tracking/intensity-model';
import { STEP_MM } from '../../vessels/tracking/pose';
import type { Pose } from '../../vessels/tracking/pose';
import { refined } from '../../vessels/tracking/refine';
import type { Section } from '../../vessels/tracking/section';
import type { Step } from '../../vessels/tracking/selection';
import { aortaIn } from './proposal';
import type { Proposal } from './proposal';

/** A place on a line that is yet to be centred, and how sure the tracker is of it. */
export type Waypoint = Pick<Pose, 'centre' | 'radiusMm'> & { confidence: number };

/** A shorter twig is where the filter overshot before another run took the vessel up. */
const SHORTEST_TWIG_STEPS = 6;
const HEADING_STEPS = 8;
/** Two lines may share this many of their first points. */
const SHARED_STEPS = 30;
/** The filter may run on into a sinus, whose bulge has a ridge this high. An artery's is higher. */
const SINUS_RIDGE = 0.22;
const THINNEST_MM = 0.35;

const rounded = (value: number): number => Math.round(value * 1000) / 1000;

/**
 * Blur makes a thin lumen look dim rather than narrow, so the dimmer it is, the more of its width at half height is
 * blur. The power was fitted on phantoms. The full power of ½ would also take faded contrast for thinness.
 */
function lumenRadius({ radiusMm, level }: Section): number {
  return Math.max(THINNEST_MM, radiusMm * Math.min(1, 1.04 * level ** 0.3));
}

/** The line through the waypoints, centred in the lumen and with its radii. */
function centrelineThrough({ levels, field }: Proposal, waypoints: readonly Waypoint[]): Required<Centreline> {
  const rough: Tube = {
    points: waypoints.map(({ centre }) => centre),
    radii: waypoints.map(({ radiusMm }) => radiusMm),
  };
  const sections = refined(levels, rough, field.guide);
  const nearest = sections.map(({ centre }) => waypoints[nearestIndex(rough.points, centre)]);
  // Where no wall shows, the lumen is taken to be no wider than it was on the way there.
  const radii = sections.map((section, n) => Math.min(lumenRadius(section), 1.25 * nearest[n].radiusMm));
  const steady = radii.map((_, n) => median(near(radii, n, 1)));
  const sureness = sections.map(
    ({ contrast, hasCalcium }, n) => nearest[n].confidence * (hasCalcium ? 0.6 : clamp(contrast / 0.1, 0, 1)),
  );
  return {
    points: sections.map(({ centre }) => centre),
    radii: steady.map((_, n) => rounded(mean(near(steady, n, 1)))),
    confidence: sureness.map((_, n) => rounded(mean(near(sureness, n, 2)))),
  };
}

/** The way to a step from its parent, or from the aorta. */
function waypointsTo({ node, link, parent, score }: Step): Waypoint[] {
  const own = { centre: node.centre, radiusMm: node.radiusMm, confidence: probability(score) };
  if (!link) return [own];
  const points = evenlySpaced(link.from === parent?.node ? link.points : link.points.toReversed(), STEP_MM);
  const radiusMm = median(near(node.piece, node.index, HEADING_STEPS).map((each) => each.radiusMm));
  return [...points.slice(0, -1).map((centre) => ({ centre, radiusMm, confidence: own.confidence / 2 })), own];
}

/** Starts a line where it last leaves the branches so far, or the aorta, so that no lumen is drawn twice. */
function departure(
  waypoints: Waypoint[],
  earlier: Branch[],
  isRoot: boolean,
  proposal: Proposal,
): { parent?: Branch; waypoints: Waypoint[] } {
  const onEarlier = nearestOnTubes(earlier);
  const nearest = waypoints
    .slice(0, Math.min(SHARED_STEPS, waypoints.length - 2))
    .map(({ centre }) => onEarlier(centre));
  const shared = nearest.findLastIndex(
    ({ tube, segment, distanceMm }) =>
      tube >= 0 &&
      distanceMm < (isRoot ? 1 + earlier[tube].radii[segment] : Math.max(0.8, 0.6 * earlier[tube].radii[segment])),
  );
  if (shared < 0 && isRoot) {
    const isInSinus = aortaIn(proposal.field, proposal.heart, SINUS_RIDGE);
    const inside = waypoints
      .slice(0, nearest.length)
      .findLastIndex(({ centre }) => isInSinus(proposal.field.offsetOf(centre)));
    return { waypoints: waypoints.slice(inside + 1) };
  }
  const from = Math.max(0, shared);
  const parent = earlier[nearest[from].tube];
  const centre = parent.points[nearestIndex(parent.points, waypoints[from].centre)];
  return { parent, waypoints: [{ ...waypoints[from], centre }, ...waypoints.slice(from + 1)] };
}

function endingOf({ grid }: IntensityModel, { node, way, children }: Step): string {
  if (offsetAt(grid, moved(node.centre, node.tangent, 4 * way)) === undefined) return 'edge of scan';
  const beyond = children.find(({ link }) => !link)?.node;
  if (beyond ? beyond.airShare > 0.5 : false) return 'lung';
  return node.surroundings > 0.6 ? 'blood pool' : 'faded';
}

/**
 * Cuts the steps, which come parents first, into branches, and adds them to a tree. At each fork, a branch goes on
 * along its largest, straightest arm.
 */
export function withSteps(before: VesselTree, steps: readonly Step[], proposal: Proposal): VesselTree {
  const reach = new Map<Step, { volume: number; next?: Step }>();
  const runFrom = (first: Step, count = Infinity): Step[] => {
    const run: Step[] = [];
    for (let at: Step | undefined = first; at && run.length < count; at = reach.get(at)?.next) run.push(at);
    return run;
  };
  for (const step of steps.toReversed()) {
    const { centre, tangent, radiusMm } = step.node;
    const merit = (child: Step): number => {
      const ahead = runFrom(child, HEADING_STEPS).at(-1) ?? child;
      return (
        (reach.get(child)?.volume ?? 0) * (2 + step.way * dot(tangent, normalized(subtract(ahead.node.centre, centre))))
      );
    };
    const next = greatest(
      step.children.filter((child) => reach.has(child)),
      merit,
    );
    const beyond = next && reach.get(next);
    reach.set(step, { volume: radiusMm ** 2 + (beyond?.volume ?? 0), next });
  }
  let tree = before;
  const firsts = steps.slice(0, 1);
  for (const first of firsts) {
    const run = runFrom(first);
    const last = run[run.length - 1];
    run.forEach((step, n) => firsts.push(...step.children.filter((child) => reach.has(child) && child !== run[n + 1])));
    const rough = run.flatMap(waypointsTo);
    if (first.parent && !first.link) rough.unshift({ ...rough[0], centre: first.parent.node.centre });
    if (rough.length < SHORTEST_TWIG_STEPS) continue;
    const { branches } = asBranches(tree);
    const { parent, waypoints } = departure(rough, branches, !first.parent || branches.length === 0, proposal);
    if (distance(waypoints[0].centre, last.node.centre) < 2 * (first.parent?.node.radiusMm ?? 0) + 3) continue;
    const line = centrelineThrough(proposal, waypoints);
    if (parent) line.points[0] = waypoints[0].centre;
    const ending = endingOf(proposal.levels, last);
    tree = addBranch(tree, { id: tree.nextPathId, parent: parent?.id ?? null, name: null, ...line, ending });
  }
  return tree;
}
