import { spokes } from '../../../core/geometry/directions';
import { eased, resampled, tangentAt } from '../../../core/geometry/polyline';
import type { Tube } from '../../../core/geometry/polyline';
import { lerp, moved, perpendiculars, subtract } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import type { Sampler } from '../../../core/image/sampler';
import { clamp, mean, near } from '../../../core/statistics';
import { bloodContrast, faintestContrast } from './intensity-model';
import type { IntensityModel } from './intensity-model';
import { STEP_MM } from './pose';
import { measureSection } from './section';
import type { Section } from './section';

const RING_MM = 0.7;

/** Smooths a line, and then puts back the smooth part of what that removed, so that its bends are not cut. */
export function smoothedWithBends(points: readonly PatientPoint[], passes: number): PatientPoint[] {
  const once = eased(points, passes);
  const twice = eased(once, passes);
  return once.map((point, n) => moved(point, subtract(point, twice[n])));
}

/** The point of the plane across `tangent` that a guide rates highest, by mean shift. */
function climbed(guide: Sampler, start: PatientPoint, tangent: Vec3): PatientPoint {
  const ring = spokes(6, perpendiculars(tangent));
  let point = start;
  for (let round = 0; round < 4; round++) {
    let [pull, total]: [Vec3, number] = [[0, 0, 0], guide(point[0], point[1], point[2]) ** 2 + 1e-3];
    for (const out of ring) {
      const weight = guide(point[0] + RING_MM * out[0], point[1] + RING_MM * out[1], point[2] + RING_MM * out[2]) ** 2;
      [pull, total] = [moved(pull, out, weight), total + weight];
    }
    point = moved(point, pull, RING_MM / total);
  }
  return point;
}

/** A rough line, moved onto the centre of the lumen and measured at even steps. */
export function refined(model: IntensityModel, rough: Tube, guide?: Sampler): Section[] {
  const smooth = smoothedWithBends(rough.points, 2);
  const guided = guide && smooth.map((point, n) => climbed(guide, point, tangentAt(smooth, n, 2)));
  const { points, radii } = resampled({ ...rough, points: guided ? smoothedWithBends(guided, 1) : smooth }, STEP_MM);
  const sections = points.map((centre, n) =>
    measureSection(model, { centre, tangent: tangentAt(points, n, 2), radiusMm: mean(near(radii, n, 2)) }),
  );
  // Where there is little to see, the rough line is the better guess.
  const plain = (1.5 * faintestContrast(model)) / bloodContrast(model);
  const centres = sections.map(({ centre, contrast }, n) =>
    lerp(points[n], centre, clamp(contrast / plain - 0.3, 0, 1)),
  );
  smoothedWithBends(centres, 4).forEach((centre, n) => (sections[n].centre = centre));
  return sections;
}
