import { least, max } from 'd3-array';
import type { Beat } from './beat';
import { STILL, travelMmOf, turnBetween } from './half-scan';
import type { Motion } from './half-scan';
import type { Stretch } from './stretch';

/** Which motions an artery may have had in the slices near `zMm`. Standing still is always one. */
export type PossibleMotions = (beat: Beat, zMm: number) => (motion: Motion) => boolean;

/** The fan of rays turns the start angle by up to this much from one side of the heart to the other. */
const START_ANGLE_ACROSS_HEART = (32 * Math.PI) / 180;
/** A left artery travels at most this share of the RCA's greatest travel. */
const LEFT_TRAVEL_SHARE = 0.7;

export const ANY_MOTION: PossibleMotions = () => () => true;

/** For a left artery, given the RCA. Among veins and atria, it is only sought where the RCA tells the start angle. */
export function motionsBeside(rca: Stretch[]): PossibleMotions {
  const piecesOf = (stretches: Stretch[]): Stretch['pieces'] => stretches.flatMap(({ pieces }) => pieces);
  const mostMm = LEFT_TRAVEL_SHARE * (max(piecesOf(rca), ({ motion }) => travelMmOf(motion)) ?? 0);
  return (beat, zMm) => {
    const own = piecesOf(rca.filter((stretch) => stretch.beat === beat));
    const known = least(own, ({ points }) => Math.abs(points[0][2] - zMm))?.motion;
    return (motion) =>
      motion === STILL ||
      (known !== undefined &&
        travelMmOf(motion) < mostMm &&
        Math.abs(turnBetween(known, motion)) < START_ANGLE_ACROSS_HEART);
  };
}
