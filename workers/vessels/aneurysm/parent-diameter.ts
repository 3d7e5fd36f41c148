import { greatest, least, range } from 'd3-array';
import { fan } from '../../../core/geometry/directions';
import { toIndex } from '../../../core/geometry/grid';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import { median, quantile } from '../../../core/statistics';
import type { NeckPlane } from '../../../core/vessels/aneurysm';
import { floodFrom, placeOf, stepsFrom, stepsFromRim } from './lattice';
import { BACKGROUND, pointOf, raySampler } from './neighbourhood';
import type { Neighbourhood } from './neighbourhood';
import type { Sac } from './sac';
import { heightAbove } from './points';

const CHORDS = fan(60, [0, 0, 1], Math.PI / 2);
const CHORD_QUANTILE = 0.25;
/** That quantile of a cylinder's chords through its axis, in diameters. */
const CHORD_DIAMETERS = 1 / Math.sqrt(1 - CHORD_QUANTILE ** 2);
const RAY_STEP_MM = 0.04;
/** In its own radii: how far a fork widens the parent, and the stretch beyond that and the neck that is measured. */
const FORK_RADII = 1.6;
const STRETCH_RADII = 2.5;

/** The parent is often brighter than the sac, so its wall is taken at half of its own contrast. */
function diameterAt({ brightness, stepMm }: Neighbourhood, centre: PatientPoint, radiusMm: number): number {
  const sample = raySampler(brightness);
  const blood = median(CHORDS.flatMap((way) => [1, -1].map((side) => sample(centre, way, (side * radiusMm) / 3))));
  const toWallMm = (way: Vec3, side: number): number => {
    let mm = Math.min(stepMm, radiusMm / 2);
    while (mm < 2 * radiusMm && sample(centre, way, side * (mm + RAY_STEP_MM / 2)) > (blood + BACKGROUND) / 2)
      mm += RAY_STEP_MM;
    return mm;
  };
  const chords = CHORDS.map((way) => toWallMm(way, 1) + toWallMm(way, -1));
  return quantile(chords, CHORD_QUANTILE) / CHORD_DIAMETERS;
}

/** The diameter of the widest vessel at the neck, just clear of the sac. It is null if no vessel shows there. */
export function parentDiameterMm({ around, vessels, offsets }: Sac, neck: NeckPlane, neckMm: number): number | null {
  const { grid, stepMm, depth } = around;
  const inSac = new Set(offsets);
  const at = toIndex(grid, neck.centre);
  const { centres, radii, outside } = vessels;
  const isAboveNeck = (ball: number): boolean => heightAbove(neck, pointOf(around, centres[ball])) > 0;
  // The ball that reaches furthest past the neck's centre. One above the plane is more likely a branch or a neighbour.
  const gapOf = (ball: number): number => stepsFrom(centres[ball], at) - radii[ball] * (isAboveNeck(ball) ? 0.5 : 1.5);
  const balls = range(centres.length).filter((ball) => !inSac.has(centres[ball]));
  const nearest = least(balls, gapOf);
  if (nearest === undefined) return null;
  const nearestPlace = placeOf(centres[nearest]);
  const overlapping = balls.filter((ball) => stepsFrom(centres[ball], nearestPlace) <= depth[centres[nearest]]);
  const start = centres[greatest(overlapping, (ball) => radii[ball]) ?? nearest];
  const startPlace = placeOf(start);
  const clearSteps = Math.max(neckMm / 2 / stepMm, FORK_RADII * depth[start]);
  const vessel = floodFrom(
    start,
    (offset) =>
      depth[offset] > depth[start] / 2 &&
      !inSac.has(offset) &&
      stepsFromRim(offset) > 1 &&
      stepsFrom(offset, startPlace) < clearSteps + STRETCH_RADII * depth[start],
  );
  // The deepest sample in each shell round the start.
  const onAxis = new Map<number, number>();
  for (const offset of vessel) {
    const steps = stepsFrom(offset, startPlace);
    const shell = Math.round(steps / 2);
    const deepest = onAxis.get(shell);
    const isDeepest = deepest === undefined || depth[offset] > depth[deepest];
    if (isDeepest && steps > clearSteps && outside[offset] < 0) onAxis.set(shell, offset);
  }
  const diameters = Array.from(onAxis.values(), (offset) =>
    diameterAt(around, pointOf(around, offset), stepMm * depth[offset]),
  );
  return diameters.length > 0 ? median(diameters) : null;
}
