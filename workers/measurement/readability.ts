import { distance, dot, moved, norm, subtract } from '../../core/geometry/vec3';
import type { Vec3 } from '../../core/geometry/vec3';
import type { NotAssessedReason, Section } from '../../core/vessels/analysis';
import { STEP_MM } from './course';
import type { MeasuredCourse } from './measure-tree';
import { valueIn } from './patch';
import type { Scanner } from './patch';
import { BED, OVAL_A, OVAL_B, RADIUS } from './section-model';
import { smoothed } from './trend';

/** Where calcium or metal leaves this share of the blood's value unexplained, the lumen is a guess. */
const BLOOMING_SHARE = 0.25;
const LEAST_CONTRAST_TO_NOISE = 3;
/** A lumen that is this much longer one way than its mean radius, over several millimetres, is smeared. */
const SMEARED_OVALITY = 0.2;
const LEAST_STEP_MM = 0.7;

/** For each section, why its lumen cannot be trusted, if it cannot. */
export function doubtsOf(
  scanner: Scanner,
  { course, fits, bloodHu }: MeasuredCourse,
): (NotAssessedReason | undefined)[] {
  const along = (value: (n: number) => number, sigma: number): number[] =>
    smoothed(
      fits.map((_, n) => value(n)),
      sigma,
    );
  const misfit = along((n) => fits[n].misfitHu, 2);
  const contrast = along((n) => bloodHu[n] - fits[n].unknowns[BED], 2);
  const isSingle = (n: number): boolean => fits[n].layers === 'plain' && !course.atFork[n];
  const ovality = along((n) => (isSingle(n) ? Math.hypot(fits[n].unknowns[OVAL_A], fits[n].unknowns[OVAL_B]) : 0), 4);
  return fits.map(({ layers, unknowns }, n) => {
    if (Number.isNaN(valueIn(scanner, course.planes[n], 0, 0))) return 'outside';
    if (layers !== 'plain') return misfit[n] > BLOOMING_SHARE * bloodHu[n] + scanner.noiseHu ? 'blooming' : undefined;
    if (contrast[n] < LEAST_CONTRAST_TO_NOISE * scanner.noiseHu && !course.atFork[n]) return 'faint';
    return ovality[n] > SMEARED_OVALITY && unknowns[RADIUS] > 0.75 ? 'motion' : undefined;
  });
}

/**
 * Whether the vessel carries on beyond section `at` from a place to one side, within the slices' plane. A vessel that
 * is merely narrowed or bent comes back to its line.
 */
export function isDisplacedAt({ grid, sliceAxis }: Scanner, sections: readonly Section[], at: number): boolean {
  const [near, far] = [2.5, 6].map((mm) => Math.round(mm / STEP_MM));
  const centre = (away: number): Vec3 | undefined => sections[at + away]?.centre;
  const [first, before, after, last] = [-far, -near, near, far].map(centre);
  if (!first || !before || !after || !last) return false;
  const heading = moved(subtract(before, first), subtract(last, after));
  const normal = grid.axes[sliceAxis];
  const across = subtract(after, before);
  // Along a vessel that runs nearly within the slices, a step is long and shallow, and does not narrow it.
  if (Math.abs(dot(heading, normal)) < 0.2 * norm(heading)) return false;
  return distance(moved([0, 0, 0], heading, dot(across, heading) / dot(heading, heading)), across) > LEAST_STEP_MM;
}
