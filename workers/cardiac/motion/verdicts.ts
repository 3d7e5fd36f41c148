/** What the evidence must show before a motion is undone. The less that vouches for a place, the more is asked of it. */
import type { Course } from './course';
import type { Evidence } from './evidence';

/** In layers of perfect artery. Bone and noise make a shorter course, and a still artery gains less by chance. */
const COURSE = { score: 5.5, advantage: 0.5 };
/** What a lumen must be: on a course, where it is followed on from one, and where it starts again in a new heartbeat. */
const LUMEN = {
  onCourse: { least: 0.4, relief: 0.25, surround: 0.6 },
  followed: { least: 0.5, relief: 0.3, surround: 0.6 },
  resumed: { least: 0.5, relief: 0.3, surround: 0.42 },
};
/** What was darker than this was no smear: the lumen was dragged in from an edge. */
const DIMMEST_SMEAR = 0.25;
/** Less than this is not worth a changed voxel. */
export const LEAST_BLUR_MM = 0.35;
/** A single piece on a course must gain `onCourse`. Chance helps a longer stretch less, by the root of its length. */
const LEAST_GAIN = {
  proof: 0.18,
  onCourse: 0.11,
  resumed: 0.08,
  followed: -0.04,
  perBlurMm: 0.065,
};
/** A clearer lumen has higher edges, by about its circumference. Noise adds a little, and the rest is streaks. */
const ROUGHENING_MM = { perGain: 11, noise: 1, most: 3.5, onCourseFactor: 2.2 };
/** A wide smear is dimmer than its lumen. A chamber's wall or its trabeculae only change their shape. */
const BRIGHTENING = { perBlurMm: 0.08, enough: 0.14 };
/** The end of a rib or of the sternum can be tied into a knot too, but the rest of its cortex stays beside it. */
const GATHERED = { shallow: 0.88, deep: 0.35 };
/** The chest wall reaches no deeper under the heart's outline, and no artery lies further out. */
const DEPTH_MM = { deep: 2, least: -3 };
/** A wide smear in clean fat always casts a shadow. An arc without one is a thing of that shape. */
const SHADOW_DUE = { blurMm: 1.2, surround: 0.1, depth: 0.13 };
/** An artery that crosses the slices shows its motion, and so must gain. */
const UPRIGHT = { steepness: 0.7, gain: 0.08 };
/** What was this bright as scanned is no tight stenosis, so a loss there means that the motion is wrong. */
const SPOILT = { before: 0.5, gain: -0.08 };

function isTube({ before, after, relief, surround, gain, depthMm }: Evidence, asked: typeof LUMEN.onCourse): boolean {
  const wasSmear = before > DIMMEST_SMEAR && depthMm > DEPTH_MM.least && gain > LEAST_GAIN.followed;
  return wasSmear && after > asked.least && relief > asked.relief && surround < asked.surround;
}

function allowedRougheningMm({ gain }: Evidence): number {
  return Math.min(ROUGHENING_MM.most, ROUGHENING_MM.noise + ROUGHENING_MM.perGain * Math.max(0, gain));
}

function isWorthIt({ blurMm, gathered, depthMm }: Evidence): boolean {
  return blurMm > LEAST_BLUR_MM && gathered > (depthMm > DEPTH_MM.deep ? GATHERED.deep : GATHERED.shallow);
}

export function isMovingArtery({ score, advantage }: Course): boolean {
  return score > COURSE.score && advantage > COURSE.advantage;
}

/** For a piece of a course. */
export function showsArtery(evidence: Evidence): boolean {
  const allowedMm = ROUGHENING_MM.onCourseFactor * allowedRougheningMm(evidence);
  return isTube(evidence, LUMEN.onCourse) && evidence.roughening < allowedMm;
}

export function isBetterOnCourse(evidence: Evidence, pieceCount: number): boolean {
  return showsArtery(evidence) && isWorthIt(evidence) && evidence.gain * Math.sqrt(pieceCount) > LEAST_GAIN.onCourse;
}

/** A course may end on the corner of a chamber, which grows dimmer as it is gathered. */
export function mayEndCourse({ before, after }: Evidence, pieceCount: number): boolean {
  return pieceCount > 1 || after > before;
}

/** Whether a stretch gains so much that its artery surely moved. A single piece may be a bend. */
export function provesMotion({ gain, blurMm, surround, shadow }: Evidence, pieceCount: number): boolean {
  if (blurMm > SHADOW_DUE.blurMm && surround < SHADOW_DUE.surround && shadow < SHADOW_DUE.depth) return false;
  return gain * Math.sqrt(pieceCount) > LEAST_GAIN.proof * (pieceCount > 1 ? 1 : 1.5);
}

/** Whether a piece goes on as an artery, and looks no worse for its motion being undone. */
export function carriesOn(evidence: Evidence, steepness: number): boolean {
  // Only an artery that lies in the slice can have moved and look the same.
  if (steepness > UPRIGHT.steepness && evidence.gain < UPRIGHT.gain) return false;
  return isTube(evidence, LUMEN.followed) && evidence.roughening < allowedRougheningMm(evidence);
}

/** Whether an artery was clear as it was scanned, and would be less so. */
export function spoilsArtery({ before, gain }: Evidence): boolean {
  return before > SPOILT.before && gain < SPOILT.gain;
}

/** For the first piece in another heartbeat. The greater its motion, the more it must do for the artery. */
export function isBetter(evidence: Evidence): boolean {
  const { blurMm, before, after, gain } = evidence;
  return (
    evidence.roughening < allowedRougheningMm(evidence) &&
    isTube(evidence, LUMEN.resumed) &&
    isWorthIt(evidence) &&
    gain > Math.max(LEAST_GAIN.resumed, LEAST_GAIN.perBlurMm * blurMm) &&
    after - before > Math.min(BRIGHTENING.enough, BRIGHTENING.perBlurMm * blurMm)
  );
}

/** Whether further pieces gain enough to confirm the start angle that a first one was given. */
export function bearsOut({ gain, roughening }: Evidence): boolean {
  return gain - roughening / (2 * ROUGHENING_MM.perGain) > LEAST_GAIN.resumed;
}
