import type { Piece } from '../../vessels/tracking/pieces';
import type { Scorer, Step } from '../../vessels/tracking/selection';
import type { Heart } from '../anatomy/heart';
import { joinFeatures, ostiumFeatures } from './join-features';
import { routesTo } from './route-features';
import { logOdds } from './scoring-model';
import type { ScoringModel } from './scoring-model';
import { sectionFeatures } from './section-features';
import { siteOf } from './site';
import type { Site } from './site';

/**
 * A side branch leaves a main artery directly, never widens, and is brighter than the veins. Phantoms seldom offer a
 * vein in its place and patients often do, so each sign against it takes off more log odds than the fit alone would.
 */
const DOUBT = { perGapMm: 0.05, perSign: 1 };
/** In log odds. To lose a main artery's faint end is a worse fault than to run on too far. */
const TRUST_IN_A_TRUNK = 0.5;
const FREE_WIDENING = 0.15;

export function joinScorer(scoring: Pick<ScoringModel, 'join' | 'ostium'>, site: Site): Scorer['join'] {
  return (join) =>
    join.parent
      ? logOdds(scoring.join, joinFeatures(join, join.parent, site))
      : logOdds(scoring.ostium, ostiumFeatures(join, site));
}

function scoreRoutes(scoring: ScoringModel, steps: readonly Step[], site: Site): number[] {
  const rootShares = new Map<Step | undefined, number>();
  return routesTo(steps, site).map(({ features, trunkShare, gapMm, vein, widening }, n) => {
    const rootShare = rootShares.get(steps[n].parent) ?? trunkShare;
    rootShares.set(steps[n], rootShare);
    const signs = 1 - rootShare + vein + (1 - trunkShare) * Math.max(0, widening - FREE_WIDENING);
    const score =
      logOdds(scoring.route, features) + TRUST_IN_A_TRUNK * trunkShare - DOUBT.perGapMm * gapMm - DOUBT.perSign * signs;
    return steps[n].node.isVouched ? Math.max(score, 1) : score;
  });
}

/** The fitted model, applied to one heart. Joins and routes are scored once all its `pieces` have been found. */
export function coronaryScorer(scoring: ScoringModel, heart: Heart, pieces: readonly Piece[]): Scorer {
  let known: Site | undefined;
  const site = (): Site => (known ??= siteOf(heart, pieces));
  return {
    sections: (piece, field) =>
      sectionFeatures(piece, field, heart).map((features) => logOdds(scoring.section, features)),
    join: (join) => joinScorer(scoring, site())(join),
    route: (steps) => scoreRoutes(scoring, steps, site()),
  };
}
