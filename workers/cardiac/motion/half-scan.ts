import type { Vec2 } from './plane';

// A slice is made from half a turn of the gantry, so each view of it is taken at its own moment t, from −½ to ½. A part
// that travels by d meanwhile is shifted in the view along u by (d·u)·t. See docs/methods/motion.md.

/**
 * A smear's shape. The travel is split along the normal of the first and last view, where it opens the smear into a
 * crescent, and along that of the middle view, where it makes a three-pointed star and shows a quarter as much.
 */
export interface Motion {
  /** The normal of the first view, in radians from x towards y. */
  startAngle: number;
  crescentMm: number;
  starMm: number;
}

export const STILL: Motion = { startAngle: 0, crescentMm: 0, starMm: 0 };

function inSlice(startAngle: number, alongLast: number, alongMiddle: number): Vec2 {
  const [cos, sin] = [Math.cos(startAngle), Math.sin(startAngle)];
  return [-alongLast * cos - alongMiddle * sin, -alongLast * sin + alongMiddle * cos];
}

export function travelOf({ startAngle, crescentMm, starMm }: Motion): Vec2 {
  return inSlice(startAngle, crescentMm, starMm);
}

/** The same travel, as a half turn that began at `startAngle` shows it. */
export function motionOf(startAngle: number, [x, y]: Vec2): Motion {
  const [crescentMm, starMm] = inSlice(startAngle, x, y);
  return { startAngle, crescentMm, starMm };
}

export function travelMmOf({ crescentMm, starMm }: Motion): number {
  return Math.hypot(crescentMm, starMm);
}

/** Where the artery is in the middle of the half turn, given the place that best fits all of its views. */
export function focusOf([x, y]: Vec2, { startAngle, crescentMm, starMm }: Motion): Vec2 {
  const [dx, dy] = inSlice(startAngle, starMm / (2 * Math.PI), crescentMm / (2 * Math.PI));
  return [x - dx, y - dy];
}

/** The same path, scanned from `angle` further on. All views but those in that angle stay as they were. */
export function startedLater(place: Vec2, motion: Motion, angle: number): { place: Vec2; motion: Motion } {
  const { startAngle, crescentMm, starMm } = motion;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const later = {
    startAngle: startAngle + angle,
    crescentMm: crescentMm * cos - starMm * sin,
    starMm: crescentMm * sin + starMm * cos,
  };
  const [focus, travel, back] = [focusOf(place, motion), travelOf(motion), focusOf([0, 0], later)];
  const along = (axis: number): number => focus[axis] + (travel[axis] * angle) / Math.PI - back[axis];
  return { place: [along(0), along(1)], motion: later };
}

/**
 * The shift at moment `t` for a millimetre of each kind of travel, from the place that best fits all views. About that
 * place, a change of motion does not move the smear, so place and motion can be fitted one at a time.
 */
function unitShifts(t: number): [crescent: number, star: number] {
  const [cos, sin] = [Math.cos(Math.PI * t), Math.sin(Math.PI * t)];
  return [t * sin - cos / (2 * Math.PI), t * cos - sin / (2 * Math.PI)];
}

/** Where the view at moment `t` draws its part of the smear: on the envelope of the shifted rays. */
export function envelopeAt(motion: Motion, t: number): Vec2 {
  const shiftAt = (moment: number): number => {
    const [crescent, star] = unitShifts(moment);
    return crescent * motion.crescentMm + star * motion.starMm;
  };
  const step = 1e-3;
  const [shift, slope] = [shiftAt(t), (shiftAt(t + step) - shiftAt(t - step)) / (2 * step * Math.PI)];
  const angle = motion.startAngle + Math.PI * (t + 0.5);
  return [shift * Math.cos(angle) - slope * Math.sin(angle), shift * Math.sin(angle) + slope * Math.cos(angle)];
}

/** How far the smear of a point reaches from its middle. */
export function smearRadiusMm({ crescentMm, starMm }: Motion): number {
  return 0.5 * Math.abs(crescentMm) + 0.35 * Math.abs(starMm);
}

/** The root mean square of the views' shifts, which is how much the motion blurs. */
export function blurMmOf({ crescentMm, starMm }: Motion): number {
  return Math.hypot(0.233 * crescentMm, 0.06 * starMm);
}

/** From one start angle to the nearest that is the same as another's, since half a turn brings the same views. */
export function turnBetween({ startAngle: from }: Motion, { startAngle: to }: Motion): number {
  return to - from - Math.PI * Math.round((to - from) / Math.PI);
}

/** The fan of rays turns the start angle a little from place to place, and no fit is exact. */
const SAME_START_ANGLE = (20 * Math.PI) / 180;

/** Whether two motions may belong to one heartbeat. */
export function startAlike(one: Motion, other: Motion): boolean {
  return Math.abs(turnBetween(one, other)) < SAME_START_ANGLE;
}
