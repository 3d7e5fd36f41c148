import { clamp, median } from '../../../core/statistics';
import { continuationIn } from '../../vessels/tracking/continuation';
import type { Continuation } from '../../vessels/tracking/continuation';
import type { Node, Piece } from '../../vessels/tracking/pieces';
import type { Heart } from '../anatomy/heart';
import { coursesOf, GROOVE_REACH_MM, isInChamber, placeOn } from './place';

/** A heart, how its pieces line up, and how bright its veins are. */
export interface Site {
  heart: Heart;
  beyond: Continuation;
  veinLevel: number;
}

/** For a scan in which no vein shows. It counts as much as a few millimetres of vein. */
const USUAL_VEIN = new Array<number>(7).fill(0.35);
/** What is brighter is a lung's vessel, or the rim of the left atrium. */
const BRIGHTEST_VEIN = 0.85;

/** Wide vessels that are no arteries, behind and under the heart, are the coronary sinus and its tributaries. */
export function siteOf(heart: Heart, pieces: readonly Piece[]): Site {
  const [, left, , posterior] = coursesOf(heart);
  const veins = pieces.flat().filter(({ centre, radiusMm, score, contrast, enhancement }) => {
    if (radiusMm < 1.4 || score > 0 || contrast < 0.15 || enhancement > BRIGHTEST_VEIN) return false;
    if (isInChamber(heart, centre)) return false;
    const [onLeft, onPosterior] = [placeOn(left, centre), placeOn(posterior, centre)];
    const isBehind = onLeft.arcMm > (left.points.length * left.stepMm) / 2;
    return Math.min(isBehind ? onLeft.offMm : Infinity, onPosterior.offMm) < GROOVE_REACH_MM;
  });
  return {
    heart,
    beyond: continuationIn(pieces),
    veinLevel: median([...USUAL_VEIN, ...veins.map(({ enhancement }) => enhancement)]),
  };
}

/** From 0 to 1: how far a vessel is too wide for blur to dim it, and yet no brighter than this patient's veins. */
export function veinLikeness({ radiusMm, enhancement }: Pick<Node, 'radiusMm' | 'enhancement'>, site: Site): number {
  return clamp((radiusMm - 0.85) / 0.4, 0, 1) * clamp(1.2 - (enhancement - site.veinLevel) / 0.25, 0, 1);
}
