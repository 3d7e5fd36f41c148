import { distance } from '../../core/geometry/vec3';
import { follow } from './follow';
import type { Field } from './follow';
import { Growth, reversed } from './grow';
import { Network, upstreamOf } from './network';
import type { Node } from './network';
import { aortaLikeness, poolsAhead } from './pools';
import type { Pool } from './pools';
import { refined } from './refine';
import type { Section } from './section';
import { median, quantile } from '../../core/statistics';

/** Where a tree begins. */
export interface Root {
  /** The sections from there to the click. */
  trunk: Section[];
  aorta?: Pool;
}

const CALIBRE_STEPS = 14;
const LEAST_AORTA_LIKENESS = 0.55;

function calibreAt(tip: Node): number {
  return median(upstreamOf(tip, CALIBRE_STEPS).map(({ radiusMm }) => radiusMm));
}

/** The aorta, if the vessel that ends at `tip` comes out of it. Motion may leave a gap between the two. */
function aortaAt({ scene }: Field, tip: Node): Pool | undefined {
  const tried: Pool[] = [];
  for (const [reachMm, dip] of [
    [2, 0.3],
    [5, 0.45],
    [8, 0.6],
  ]) {
    for (const pool of poolsAhead(scene, tip, reachMm, dip)) {
      if (tried.some(({ centre }) => distance(centre, pool.centre) < 9)) continue;
      tried.push(pool);
      const likeness = aortaLikeness(scene, pool);
      if (likeness > LEAST_AORTA_LIKENESS) return pool;
    }
  }
  return undefined;
}

/** Explores from `start` in every direction until a branch, as wide as any so far, opens into the aorta. */
export function findRoot({ scene, draw }: Field, start: Section): Root {
  const field: Field = { scene, network: new Network(), draw };
  const growth = new Growth(field, false);
  const traces = [start, reversed(start)].map((way) => follow(field, way));
  const [hub] = field.network.add([start]);
  const runs = traces.map((trace) =>
    trace.poses.length > 1
      ? growth.accept(refined(scene, trace.poses).slice(1), trace, hub)
      : field.network.add([trace === traces[0] ? start : reversed(start)], hub),
  );
  const tips: Node[] = [];
  const trunkFrom = (tip: Node): Section[] => {
    const nodes = upstreamOf(tip, Infinity);
    // The hub faces the first run, and so away from the second.
    return nodes.map((node) => (node === hub && nodes.includes(runs[1][0]) ? node : reversed(node)));
  };
  const rootAmong = (added: Node[][]): Root | undefined => {
    const ends = added.map((run) => run[run.length - 1]).sort((a, b) => calibreAt(b) - calibreAt(a));
    tips.push(...ends);
    const wide = quantile(
      field.network.nodes.map(({ radiusMm }) => radiusMm),
      0.7,
    );
    for (const tip of ends.filter((end) => calibreAt(end) > 0.85 * wide)) {
      const aorta = aortaAt(field, tip);
      if (aorta) return { trunk: trunkFrom(tip), aorta };
    }
    return undefined;
  };
  let root = rootAmong(runs);
  if (!root) for (const run of growth.branches()) if ((root = rootAmong([run]))) break;
  return (
    root ?? {
      trunk: trunkFrom(
        tips
          .filter((tip) => tip.children.length === 0)
          .reduce((best, tip) => (calibreAt(tip) > calibreAt(best) ? tip : best)),
      ),
    }
  );
}
