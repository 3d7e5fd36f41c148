/** Names what most likely made a narrowing that is not believed. The name has no say in that verdict. */
import { min, range } from 'd3-array';
import { cross, moved, norm, normalized, subtract } from '../../../../core/geometry/vec3';
import type { PatientPoint } from '../../../../core/geometry/vec3';
import { clamp } from '../../../../core/statistics';
import type { NotAssessedReason } from '../../../../core/vessels/analysis';
import type { Course } from '../course';
import type { Narrowing } from '../lesions';
import { floorOf } from '../patch';

/** Plaque is soft tissue. Where the lumen's middle is darker, or near the floor of a clipped scan, it lies in fat. */
const FAT_HU = { below: -5, overFloor: 20 };
/** A line may cut the corner at a fork, or lose its artery before it ends, for this many sections. */
const CORNER = 8;
const STEP = { toBoundaryMm: 1, sidestepMm: 0.7, longest: 16 };

/** How far to one side the vessel carries on beyond a narrowing. One that is only narrowed or bent keeps its line. */
function sidestepMm({ sections }: Course, { first, last }: Narrowing): number {
  const at = (n: number): PatientPoint => sections[clamp(n, 0, sections.length - 1)].centre;
  const [before, beyond] = [at(first - 2), at(last + 2)];
  const heading = normalized(moved(subtract(before, at(first - 8)), subtract(at(last + 8), beyond)));
  return norm(cross(subtract(beyond, before), heading)) || 0;
}

/** Undefined if nothing in the narrowing's own place and shape tells. */
export function causeOf(course: Course, narrowing: Narrowing): NotAssessedReason | undefined {
  const { psf, lumen, signs, goesOn } = course;
  const { first, minimalLumen: at, last } = narrowing;
  const { insideParent } = lumen.centreline;
  if (signs[at].denseShare > 0) return 'blooming';
  if (signs[at].middleHu < Math.max(FAT_HU.below, floorOf(psf) + FAT_HU.overFloor)) return 'strayed';
  const toBoundaryMm = min(range(first, last + 1), (n) => signs[n].toBoundaryMm) ?? Infinity;
  if (
    last - first <= STEP.longest &&
    (toBoundaryMm < STEP.toBoundaryMm || sidestepMm(course, narrowing) > STEP.sidestepMm)
  )
    return 'step';
  if (at + CORNER >= signs.length) return goesOn ? 'fork' : 'strayed';
  return insideParent > 0 && at < insideParent + CORNER ? 'fork' : undefined;
}
