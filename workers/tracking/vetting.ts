import { quantile } from '../../core/statistics';
import type { Candidate } from './candidate';
import { evidenceOf } from './evidence';
import type { Field } from './follow';
import { upstreamOf } from './network';
import { STEP_MM } from './particles';
import { poolsAhead } from './pools';
import { blurAcross } from './scene';
import { heightOf, typical } from './section';

const FIRST_STEPS = 22;
/** A branch needs this much evidence clear of the tree, and more for each millimetre of gap before it. */
const LEAST_EVIDENCE_MM = 3;
/** With this much evidence, a branch may be faint in places, or end at a chamber. */
const AMPLE_EVIDENCE_MM = 14;
const MOST_BRIGHTENING = 1.45;

/** Why a candidate is not a branch of this artery, if it is not. In a tree that is not `rooted` it may be the trunk. */
export function objectionTo({ scene, network }: Field, candidate: Candidate, rooted: boolean): string | undefined {
  const { parent, link, sections, trace, isContinuation } = candidate;
  if (!parent) return 'unattached';
  const first = sections.slice(0, FIRST_STEPS);
  const apart = sections.filter(({ centre }) => !network.covers(centre, 1.5));
  const gap = [...link, ...first.slice(0, 6)].filter(
    (section) => !network.covers(section.centre) && evidenceOf(scene, section) < 0,
  );
  const evidence = STEP_MM * apart.reduce((sum, section) => sum + evidenceOf(scene, section), 0);
  if (evidence < (rooted ? LEAST_EVIDENCE_MM : 1) + 2 * STEP_MM * gap.length) return 'too short';
  if (!rooted) return undefined;
  if (trace.ending === 'left the heart') return 'not coronary';
  // Contrast only fades downstream. What is much brighter than its parent is bone, wire or a chamber.
  if (heightOf(scene, sections) > MOST_BRIGHTENING * heightOf(scene, upstreamOf(parent, 2 * FIRST_STEPS)))
    return 'brighter than its parent';
  if (evidence < Math.min(AMPLE_EVIDENCE_MM, 0.3 * STEP_MM * apart.length)) return 'patchy';
  const endsInPool =
    trace.ending !== 'edge of scan' && poolsAhead(scene, sections[sections.length - 1], 2, 0.3).length > 0;
  // A septal branch ends near a ventricle too, but is thinner than a lobe of the appendage.
  const isThin = typical(first, 'radiusMm') < 1.75 * blurAcross(scene, first[0].tangent);
  if (evidence < AMPLE_EVIDENCE_MM / (isThin ? 2 : 1) && endsInPool) return 'part of a chamber';
  const calibre = (steps: number): number =>
    quantile(
      upstreamOf(parent, steps).map(({ radiusMm }) => radiusMm),
      0.75,
    );
  // A stenosis may narrow the parent just here, so a crisp lumen is compared with more of it. An appendage is not crisp.
  const isCrisp = typical(first, 'contrast') > 0.62 * heightOf(scene, first);
  const widestMm = isContinuation ? 1.35 * calibre(50) + 0.2 : isCrisp ? 1.2 * calibre(60) + 0.2 : 1.1 * calibre(8);
  return typical(first, 'radiusMm') > widestMm ? 'wider than its parent' : undefined;
}
