import { greatest, least, max, mean, minIndex, range, sum } from 'd3-array';
import { InputError } from '../../../core/errors';
import { fan, spokes } from '../../../core/geometry/directions';
import { offsetAt } from '../../../core/geometry/grid';
import { distance, dot, moved, norm, normalized, perpendiculars, scaled } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import type { NeckPlane } from '../../../core/vessels/aneurysm';
import { stepsFromRim } from './lattice';
import { pointOf, raySampler } from './neighbourhood';
import type { Neighbourhood } from './neighbourhood';
import { openingsOf } from './openings';
import { centroidOf, extremesAlong, heightAbove, reachAlong } from './points';
import type { Sac } from './sac';

const SPOKES = 48;
const RAY_STEP_MM = 0.05;
/** Blood within this many steps of a vessel is that vessel's. Other blood, as beyond a cut, counts this much. */
const BESIDE_VESSEL_STEPS = 3;
const WEIGHT_ELSEWHERE = 0.1;
/** In the sac's inscribed radii. A narrower opening is a waist, and a wider one has reached the vessel. */
const TUBE_RADII = [0.75, 1.3];
/** Blood that reaches this many of those radii from the tube's axis is a vessel's. */
const TUBE_REACH_RADII = 1.7;
/** A neck widens by more than this only where it opens into a vessel. */
const FLARE = 1.15;
/** A waist is sought between these heights above the opening, in steps. */
const WAIST_STEPS = [-4, 2.5] as const;
/** A blurred waist is long, so of the planes that are this nearly as narrow, the one nearest to the opening is taken. */
const AS_NARROW = 1.04;
/** A shorter way down to the vessel is within the error of the opening's place. */
const LEAST_CARRY_STEPS = 3;
/** The plane that touches the parent is sought this far above and below the waist, to this precision. */
const TOUCH_STEPS = 3;
const TOUCH_PRECISION_STEPS = 0.2;
/** A plane that is slightly tilted meets the parent this much too soon. */
const GRAZING_STEPS = 0.4;

/** The blood's outline in the plane, no farther out than `limitMm`. Opposite points are half of the list apart. */
export function outlineIn(
  { brightness, stepMm }: Neighbourhood,
  { centre, normal }: NeckPlane,
  limitMm: (spoke: Vec3) => number,
): PatientPoint[] {
  const sample = raySampler(brightness);
  return spokes(SPOKES, perpendiculars(normal)).map((spoke) => {
    const farthestMm = limitMm(spoke);
    // The first sample is not tested, since a narrow neck may be dimmer than the wall's threshold.
    let radiusMm = stepMm;
    while (radiusMm < farthestMm && sample(centre, spoke, radiusMm + RAY_STEP_MM / 2) > 0) radiusMm += RAY_STEP_MM;
    return moved(centre, spoke, radiusMm);
  });
}

/** How far `points` reach from `centre` along a spoke. */
export function shadowOf(points: readonly PatientPoint[], centre: PatientPoint): (spoke: Vec3) => number {
  return (spoke) => reachAlong(points, spoke) - dot(centre, spoke);
}

/** A neck too fine to show as blood lies where the surroundings are brightest. */
function unseenNeck({ around, offsets }: Sac): NeckPlane {
  const sample = raySampler(around.brightness);
  const points = offsets.map((offset) => pointOf(around, offset));
  const tips = fan(64).map((way) => ({ way, tip: extremesAlong(points, way)[1] }));
  const { way, tip } = greatest(tips, (each) => sample(each.tip, each.way, 1)) ?? tips[0];
  return { centre: moved(tip, way, around.stepMm / 2), normal: scaled(way, -1) };
}

/** The plane of the sac's widest opening into a vessel. Blood shallower than `leastDepth` steps is passed over. */
export function openingPlane(sac: Sac, leastDepth = 0): NeckPlane {
  const { depth } = sac.around;
  const weightOf = (offset: number): number =>
    depth[offset] * (sac.vessels.outside[offset] < BESIDE_VESSEL_STEPS ? 1 : WEIGHT_ELSEWHERE);
  const openings = openingsOf(sac, (offset) => depth[offset] >= leastDepth);
  const { centre, normal } = greatest(openings, ({ beyond }) => sum(beyond, weightOf)) ?? unseenNeck(sac);
  return { centre, normal };
}

function raised({ centre, normal }: NeckPlane, mm: number): NeckPlane {
  return { centre: moved(centre, normal, mm), normal };
}

/** The root mean square radius of the blood in a plane, and whether it ends on every side or runs off along a vessel. */
function sectionIn(around: Neighbourhood, plane: NeckPlane, mostMm: number): { radiusMm: number; isClosed: boolean } {
  const outline = outlineIn(around, plane, () => mostMm);
  const middle = centroidOf(outline);
  return {
    radiusMm: Math.sqrt(mean(outline, (point) => distance(point, middle) ** 2) ?? 0),
    isClosed: outline.every((point) => distance(point, plane.centre) < mostMm - RAY_STEP_MM),
  };
}

/**
 * The base of a long sac is a tube, and is taken for a vessel. So an opening that is no waist is moved on until the
 * blood widens into the parent.
 */
function carriedToVessel(around: Neighbourhood, opening: NeckPlane, sacRadiusMm: number): NeckPlane {
  const { grid, stepMm, lumen } = around;
  const mostMm = TUBE_REACH_RADII * sacRadiusMm;
  const firstMm = sectionIn(around, opening, mostMm).radiusMm;
  if (firstMm < TUBE_RADII[0] * sacRadiusMm || firstMm > TUBE_RADII[1] * sacRadiusMm) return opening;
  for (let plane = opening, steps = 0, narrowestMm = firstMm; ; steps++) {
    const next = raised(plane, -stepMm);
    const offset = offsetAt(grid, next.centre);
    if (offset === undefined || !lumen[offset] || stepsFromRim(offset) < 1) return opening;
    const { radiusMm, isClosed } = sectionIn(around, next, mostMm);
    if (!isClosed || radiusMm > FLARE * narrowestMm) return steps < LEAST_CARRY_STEPS ? opening : plane;
    narrowestMm = Math.min(narrowestMm, radiusMm);
    plane = next;
  }
}

/** The waist next to the sac's base or, for a sac with no waist, the base itself. */
function waistNear(around: Neighbourhood, base: NeckPlane, sacRadiusMm: number): NeckPlane {
  const planes = range(...WAIST_STEPS, 0.5).map((steps) => raised(base, steps * around.stepMm));
  const radii = planes.map((plane) => sectionIn(around, plane, sacRadiusMm).radiusMm);
  const narrowest = minIndex(radii);
  if (narrowest === 0 || narrowest === planes.length - 1) return base;
  const waist = planes.filter((_, n) => radii[n] <= AS_NARROW * radii[narrowest]);
  return least(waist, ({ centre }) => distance(centre, base.centre)) ?? base;
}

/**
 * The plane that touches the parent: above it the blood ends on every side, and below it runs off along the vessel.
 * Where there is none nearby, as beside a branch, the neck stays as it is.
 */
function restedOnParent(around: Neighbourhood, neck: NeckPlane, sacRadiusMm: number): NeckPlane {
  const isClosedAt = (steps: number): boolean =>
    sectionIn(around, raised(neck, steps * around.stepMm), TUBE_REACH_RADII * sacRadiusMm).isClosed;
  const isAbove = isClosedAt(0);
  if (isClosedAt(isAbove ? -TOUCH_STEPS : TOUCH_STEPS) === isAbove) return neck;
  let [open, closed] = isAbove ? [-TOUCH_STEPS, 0] : [0, TOUCH_STEPS];
  while (closed - open > TOUCH_PRECISION_STEPS) {
    const middle = (open + closed) / 2;
    if (isClosedAt(middle)) closed = middle;
    else open = middle;
  }
  return raised(neck, ((open + closed) / 2 - GRAZING_STEPS) * around.stepMm);
}

export function findNeck({ around, offsets }: Sac, opening: NeckPlane): NeckPlane {
  const sacRadiusMm = around.stepMm * (max(offsets, (offset) => around.depth[offset]) ?? 0);
  const base = carriedToVessel(around, opening, sacRadiusMm);
  return restedOnParent(around, waistNear(around, base, sacRadiusMm), sacRadiusMm);
}

/** The neck `found`, with what the user has set of it. Its centre stays over that of `found`. */
export function placedNeck({ around }: Sac, found: NeckPlane, placed: Partial<NeckPlane> = {}): NeckPlane {
  const normal = normalized(placed.normal ?? found.normal);
  if (norm(normal) === 0) throw new InputError("The neck's normal has no direction.");
  const plane = { centre: placed.centre ?? found.centre, normal };
  const centre = moved(found.centre, normal, -heightAbove(plane, found.centre));
  if (offsetAt(around.grid, centre) === undefined) throw new InputError('That neck lies too far from the sac.');
  return { centre, normal };
}
