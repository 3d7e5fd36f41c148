import { range } from 'd3-array';
import { boxAround, indexBoxOf } from '../../../core/geometry/box';
import { fan } from '../../../core/geometry/directions';
import type { Grid } from '../../../core/geometry/grid';
import { indexOfOffset, toPatient } from '../../../core/geometry/grid';
import { distance, dot, lerp, moved } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import { clippedRuns, runsOfBox, spanBetween } from '../../../core/image/clip';
import { filteredRuns, forEachVoxel } from '../../../core/image/rows';
import type { Runs } from '../../../core/image/runs';
import { linearSampler } from '../../../core/image/sampler';
import { createVolume } from '../../../core/image/volume';
import { clamp, median } from '../../../core/statistics';
import type { NeckPlane } from '../../../core/vessels/aneurysm';
import { connectedComponents, largestComponent } from '../../imaging/morphology/components';
import { outlineIn, shadowOf } from './neck';
import { BACKGROUND, pointOf } from './neighbourhood';
import { heightAbove, reachAlong } from './points';
import type { Sac } from './sac';

/** Beneath its opening the sac is no wider than it is within this height of it. */
const FOOT_STEPS = 1;
const HULL_DIRECTIONS = fan(120);
/** The wall lies between the sac's outermost samples and the next ones. */
const HULL_MARGIN_STEPS = 0.7;
/** Inside the hull, slow blood may be dimmer than the wall by this share of the contrast, up to the most. */
const DIMMING_PER_STEP = 0.05;
const MOST_DIMMING = 0.35;

export function runsAbove(grid: Grid, runs: Runs, neck: NeckPlane): Runs {
  return clippedRuns(grid, runs, (start, step) => [
    spanBetween(heightAbove(neck, start), dot(step, neck.normal), 0, Infinity),
  ]);
}

/** Points whose convex hull holds the sac, and the blood beneath it from its `opening` down to the `neck`. */
function hullPoints({ around, offsets }: Sac, opening: NeckPlane, neck: NeckPlane): PatientPoint[] {
  const inside = new Set(offsets);
  const ends = offsets
    .filter((offset) => !inside.has(offset - 1) || !inside.has(offset + 1))
    .map((offset) => pointOf(around, offset));
  const foot = [opening.centre, ...ends.filter((point) => heightAbove(opening, point) < FOOT_STEPS * around.stepMm)];
  const beneath = range(0, heightAbove(neck, opening.centre) - around.stepMm / 2, around.stepMm).flatMap((mm) => {
    const centre = moved(neck.centre, neck.normal, mm);
    const outline = outlineIn(around, { ...neck, centre }, shadowOf(foot, centre));
    // Where the plane grazes the parent, the outline runs out along it.
    const usualMm = median(outline.map((point) => distance(point, centre)));
    return outline.map((point) => lerp(centre, point, Math.min(1, usualMm / distance(point, centre))));
  });
  return [...ends, ...beneath];
}

/**
 * The sac's voxels on the scan's grid: the blood above the neck and within the sac's convex hull. The hull gives back
 * what a thin branch or the parent has hollowed out of the sac.
 */
export function domeRuns(grid: Grid, sac: Sac, opening: NeckPlane, neck: NeckPlane): Runs {
  const { around } = sac;
  const points = hullPoints(sac, opening, neck);
  const reaches = HULL_DIRECTIONS.map((way) => reachAlong(points, way));
  const box = boxAround(points, 2 * around.stepMm);
  const field = createVolume(around.grid, Float32Array);
  field.voxels.fill(BACKGROUND);
  forEachVoxel(runsOfBox(around.grid, indexBoxOf(around.grid, box)), (offset) => {
    const point = pointOf(around, offset);
    let insideMm = Infinity;
    for (let n = 0; n < reaches.length && insideMm > -2 * around.stepMm; n++) {
      insideMm = Math.min(insideMm, reaches[n] - dot(point, HULL_DIRECTIONS[n]));
    }
    const steps = insideMm / around.stepMm;
    field.voxels[offset] = Math.min(
      steps + HULL_MARGIN_STEPS,
      around.brightness.voxels[offset] + clamp(DIMMING_PER_STEP * steps, 0, MOST_DIMMING),
    );
  });
  const sample = linearSampler(field, BACKGROUND);
  const runs = filteredRuns(
    runsAbove(grid, runsOfBox(grid, indexBoxOf(grid, box)), neck),
    (offset) => sample(...(toPatient(grid, indexOfOffset(grid, offset)) as Vec3)) > 0,
  );
  return largestComponent(connectedComponents(grid, runs, 6));
}
