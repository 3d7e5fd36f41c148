/**
 * An artery leaves the aorta within the slice, where its look tells little of its motion, so it would keep the motion of
 * its upright part. But it is tied to the aorta, which moves far less, and that motion would tear it from its ostium.
 */
import { range } from 'd3-array';
import { travelMmOf } from './half-scan';
import type { Station } from './undo-motion';

/** The share of a stretch's greatest travel that is left at the aorta's wall, and the distance from which all of it is. */
const TIE = { share: 0.25, reachMm: 10 };
const STEP_MM = 1;
const ANGLES = range(0, 2 * Math.PI - 0.1, Math.PI / 6);

/** Within the slice, and at most the tie's reach. */
function aortaDistanceMm({ beat, place: [x, y], zMm }: Station): number {
  const touches = (mm: number): boolean =>
    ANGLES.some((angle) => beat.zone.aortaAt(x + mm * Math.cos(angle), y + mm * Math.sin(angle), zMm) > 0.5);
  return range(0, TIE.reachMm, STEP_MM).find(touches) ?? TIE.reachMm;
}

/** The stations of one stretch, with no more travel than their nearness to the aorta allows. */
export function tiedToAorta(stations: Station[]): Station[] {
  const greatestMm = Math.max(...stations.map(({ motion }) => travelMmOf(motion)));
  return stations.map((station) => {
    const { startAngle, crescentMm, starMm } = station.motion;
    const allowedMm = greatestMm * (TIE.share + ((1 - TIE.share) * aortaDistanceMm(station)) / TIE.reachMm);
    const share = allowedMm / travelMmOf(station.motion);
    if (!(share < 1)) return station;
    return { ...station, motion: { startAngle, crescentMm: share * crescentMm, starMm: share * starMm } };
  });
}
