import { toIndex } from '../../core/geometry/grid';
import { cross, moved, norm, normalized, subtract } from '../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../core/geometry/vec3';
import { clamp, mean, median } from '../../core/statistics';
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
const SMEARED_OVALITY = 0.11;
/** So is one that leaves more than twice the noise and this share of the blood's value unexplained. */
const SMEARED_MISFIT_SHARE = 0.04;
const CALIBRE_SECTIONS = 30;
/** Slices on the two sides of a seam differ by this many times more than others near them. */
const SEAM_CONTRAST = 1.3;
const SEAM_REACH_MM = 10;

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
  const plainMisfit = along((n) => (isSingle(n) ? fits[n].misfitHu : 0), 3);
  const radii = fits.map(({ unknowns }) => unknowns[RADIUS]);
  const calibreMm = (n: number): number => median(radii.slice(Math.max(0, n - CALIBRE_SECTIONS), n + CALIBRE_SECTIONS));
  return fits.map(({ layers, unknowns }, n) => {
    if (Number.isNaN(valueIn(scanner, course.planes[n], 0, 0))) return 'outside';
    if (layers !== 'plain') return misfit[n] > BLOOMING_SHARE * bloodHu[n] + scanner.noiseHu ? 'blooming' : undefined;
    if (contrast[n] < LEAST_CONTRAST_TO_NOISE * scanner.noiseHu && !course.atFork[n]) return 'faint';
    // Plaque makes a lumen oval too, but by narrowing it, where motion spreads it.
    const isSpread = ovality[n] > SMEARED_OVALITY && unknowns[RADIUS] > Math.max(0.75, 0.85 * calibreMm(n));
    return isSpread || plainMisfit[n] > 2 * scanner.noiseHu + SMEARED_MISFIT_SHARE * bloodHu[n] ? 'motion' : undefined;
  });
}

/** How far to one side the vessel carries on beyond section `at`. One that is only narrowed or bent keeps its line. */
export function displacementAt(sections: readonly Section[], at: number): number {
  const [near, far] = [2, 4.5].map((mm) => Math.round(mm / STEP_MM));
  const [first, before, after, last] = [-far, -near, near, far].map(
    (away) => sections[clamp(at + away, 0, sections.length - 1)].centre,
  );
  const heading = normalized(moved(subtract(before, first), subtract(last, after)));
  return norm(cross(subtract(after, before), heading));
}

/** Whether the picture around `place` changes abruptly from one slice to the next, as where two heartbeats meet. */
export function isNearSeam({ grid, sliceAxis, sample }: Scanner, place: PatientPoint): boolean {
  const [normal, u, v] = [0, 1, 2].map((n) => grid.axes[(sliceAxis + n) % 3]);
  const sliceMm = grid.spacing[sliceAxis];
  const gapMm = sliceMm * Math.ceil(1 / sliceMm);
  const onSlice = moved(place, normal, -sliceMm * (toIndex(grid, place)[sliceAxis] % 1));
  const offsets = Array.from({ length: 2 * SEAM_REACH_MM + 1 }, (_, n) => n - SEAM_REACH_MM);
  const window = offsets.flatMap((a) => offsets.map((b) => moved(moved(onSlice, u, a), v, b)));
  const valueAt = ([x, y, z]: Vec3, mm: number): number =>
    clamp(sample(x + mm * normal[0], y + mm * normal[1], z + mm * normal[2]) || 0, -200, 600);
  const changeAt = (mm: number): number =>
    mean(window.map((point) => (valueAt(point, mm + gapMm) - valueAt(point, mm)) ** 2));
  const reach = Math.ceil(2 / sliceMm);
  const awayMm = gapMm + sliceMm * Math.ceil(1 / sliceMm);
  return Array.from({ length: 2 * reach + 1 }, (_, n) => (n - reach) * sliceMm - gapMm + sliceMm).some(
    (mm) => changeAt(mm) > SEAM_CONTRAST * Math.max(changeAt(mm - awayMm), changeAt(mm + awayMm)),
  );
}
