import { resampled, tangentAt } from '../../core/geometry/polyline';
import { lerp, moved, subtract } from '../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../core/geometry/vec3';
import { STEP_MM } from './particles';
import type { Pose } from './particles';
import { faintestContrast } from './scene';
import type { Scene } from './scene';
import { measureSection } from './section';
import type { Section } from './section';
import { clamp, median } from '../../core/statistics';

/** The items within `reach` places of item `n`. */
export function near<Item>(items: readonly Item[], n: number, reach: number): Item[] {
  return items.slice(Math.max(0, n - reach), n + reach + 1);
}

function blurredOnce(points: readonly PatientPoint[]): PatientPoint[] {
  return points.map((point, n) =>
    n === 0 || n === points.length - 1 ? point : lerp(point, lerp(points[n - 1], points[n + 1], 0.5), 0.5),
  );
}

/** Smooths a line, and then puts back the smooth part of what that removed, so that its bends are not cut. */
export function smoothedLine(points: readonly PatientPoint[], passes: number): PatientPoint[] {
  const blurred = (line: readonly PatientPoint[]): PatientPoint[] =>
    Array.from({ length: passes }).reduce<PatientPoint[]>(blurredOnce, [...line]);
  const once = blurred(points);
  const twice = blurred(once);
  return once.map((point, n) => moved(point, subtract(point, twice[n])));
}

function measuredAlong(scene: Scene, points: PatientPoint[], radii: number[], direction: Vec3): Section[] {
  return points.map((centre, n) =>
    measureSection(scene, {
      centre,
      tangent: points.length > 1 ? tangentAt(points, n, 2) : direction,
      radiusMm: median(near(radii, n, 2)),
    }),
  );
}

/** The filter's path, moved onto the centre of the lumen and measured at even steps. */
export function refined(scene: Scene, poses: readonly Pose[]): Section[] {
  const path = {
    points: smoothedLine(
      poses.map(({ centre }) => centre),
      2,
    ),
    radii: poses.map(({ radiusMm }) => radiusMm),
  };
  const { points, radii } = resampled(path, STEP_MM);
  const sections = measuredAlong(scene, points, radii, poses[0].tangent);
  // Where there is little to see, the filter's path is the better guess.
  const centres = sections.map(({ centre, contrast }, n) =>
    lerp(points[n], centre, clamp(contrast / faintestContrast(scene) - 0.3, 0, 1)),
  );
  const line = smoothedLine(centres, 4);
  return sections.map((section, n) => ({ ...section, centre: line[n] }));
}
