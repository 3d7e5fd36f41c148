import { nearestIndex, tangentAt, type Tube } from '../../../core/geometry/polyline';
import { lerp, moved, normalized, patientPoint, perAxis } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import type { Random } from '../../../core/random';
import { tapering } from '../tapering';
import { brainDepthMm } from './head-tissues';
import { bSpline } from './tubes';

export interface CerebralArteries {
  tubes: Tube[];
  sac: { centre: PatientPoint; radiusMm: number; tube: Tube };
}

interface Course {
  parent?: string;
  radiiMm: [number, number];
  /** On the left side. The origin is the middle of the circle of Willis. */
  controls: Vec3[];
  /** An artery that joins two others ends on this one. */
  joins?: string;
  branches?: number;
}

const BASILAR: Course = {
  radiiMm: [1.8, 1.55],
  controls: [
    [0, 24, -27],
    [1.5, 18, -18],
    [-1, 13, -7],
    [0, 12, 1],
  ],
};

// prettier-ignore
const PAIRED: Record<string, Course> = {
  vertebral: { parent: 'basilar', radiiMm: [1.5, 1.5], controls: [[0, 24, -27], [5, 29, -33], [13, 33, -42], [16, 34, -70]] },
  carotid: { radiiMm: [2.5, 1.9], controls: [[29, 9, -70], [28, 9, -32], [25, 6, -23], [14, 0, -23], [13, 2, -11], [14, -10, -13], [13, -17, -8], [11, -9, -3], [13, -4, -2], [15, -4, 4]] },
  middle: { parent: 'carotid', radiiMm: [1.5, 1.25], controls: [[15, -4, 4], [22, -6, 6], [30, -8, 3], [37, -6, 5]] },
  upperTrunk: { parent: 'middle', radiiMm: [1.1, 0.55], branches: 4, controls: [[37, -6, 5], [39, -9, 13], [41, 0, 23], [49, 4, 22], [56, 12, 34], [50, 24, 48]] },
  lowerTrunk: { parent: 'middle', radiiMm: [1.15, 0.55], branches: 5, controls: [[37, -6, 5], [42, 2, 5], [41, 15, 14], [48, 28, 13], [56, 40, 22], [49, 60, 28]] },
  anterior: { parent: 'carotid', radiiMm: [1.2, 0.6], branches: 4, controls: [[15, -4, 4], [9, -8, 5], [2.5, -12, 4], [2.5, -18, 9], [3, -29, 15], [2.5, -36, 28], [3, -22, 40], [3, 5, 44], [4, 28, 42]] },
  posterior: { parent: 'basilar', radiiMm: [1.2, 0.55], branches: 4, controls: [[0, 12, 1], [6, 10, 4], [13, 11, 2], [20, 21, 1], [19, 35, 5], [11, 46, 10], [13, 62, 12], [9, 82, 16]] },
  cerebellar: { parent: 'basilar', radiiMm: [0.7, 0.45], branches: 1, controls: [[0, 12, -3], [9, 13, -3], [18, 23, -6], [18, 38, -4], [26, 52, -8]] },
  posteriorCommunicating: { parent: 'carotid', joins: 'posterior', radiiMm: [0.7, 0.7], controls: [[12, -5, -2], [10, 1, -2], [9, 6, 1], [10, 11, 3]] },
};

const STEP_MM = 0.8;
const JITTER_MM = 0.8;
const THINNEST_MM = 0.4;
/** Branches keep this far inside the brain. */
const CORTEX_MM = 5;

function nearestPoint({ points }: Tube, target: Vec3): PatientPoint {
  return points[nearestIndex(points, target)];
}

function tubeThrough(controls: Vec3[], radiiMm: [number, number]): Tube {
  return tapering(bSpline(controls, STEP_MM), radiiMm);
}

/** Side branches that wander outwards under the cortex, and branch again. */
function branchesOf(parent: Tube, count: number, random: Random): Tube[] {
  const anyDirection = (): Vec3 => normalized(perAxis(random.normal));
  return Array.from({ length: count }, (_, branch) => {
    const n = Math.floor(parent.points.length * (0.3 + (0.6 * (branch + random.uniform())) / count));
    const controls = [parent.points[n]];
    let heading = normalized(moved(tangentAt(parent.points, n), anyDirection(), 1.3));
    for (let tries = 0; tries < 20 && controls.length < 4 + 2 * count; tries++) {
      const last = controls[controls.length - 1];
      const next = moved(last, heading, 6);
      const fits = brainDepthMm(next[0], next[1], next[2]) > CORTEX_MM && next[0] * last[0] > 0;
      if (fits) controls.push(next);
      heading = normalized(moved(moved(heading, normalized(last), fits ? 0.2 : -0.5), anyDirection(), 0.7));
    }
    if (controls.length < 3) return [];
    const tube = tubeThrough(controls, [Math.max(THINNEST_MM, 0.8 * parent.radii[n]), THINNEST_MM]);
    return [tube, ...branchesOf(tube, Math.floor(count / 3), random)];
  }).flat();
}

/** A complete circle of Willis with its branches, and a sac where the right middle cerebral artery divides. */
export function growCerebralArteries(sacRadiusMm: number, random: Random): CerebralArteries {
  const basilar = tubeThrough(BASILAR.controls, BASILAR.radiiMm);
  const branches: Tube[] = [];
  const [left, right] = [1, -1].map((side) => {
    const named: Record<string, Tube> = {};
    for (const [name, course] of Object.entries(PAIRED)) {
      const controls = course.controls.map(([x, y, z]) =>
        moved<Vec3>(
          [side * x, y, z],
          perAxis(() => random.between(-1, 1)),
          JITTER_MM,
        ),
      );
      if (course.parent) controls[0] = nearestPoint(named[course.parent] ?? basilar, controls[0]);
      if (course.joins) controls.push(nearestPoint(named[course.joins], controls.pop() ?? controls[0]));
      named[name] = tubeThrough(controls, course.radiiMm);
      branches.push(...branchesOf(named[name], course.branches ?? 0, random));
    }
    return named;
  });
  const communicating = [left, right].map(({ anterior }) => nearestPoint(anterior, [0, -15, 6]));
  const neck = right.middle.points[right.middle.points.length - 1];
  const centre = moved(neck, normalized(patientPoint(-0.7, -0.6, -0.4)), sacRadiusMm + 0.8);
  return {
    tubes: [
      basilar,
      ...Object.values(left),
      ...Object.values(right),
      tubeThrough(communicating, [0.75, 0.75]),
      ...branches,
    ],
    sac: {
      centre,
      radiusMm: sacRadiusMm,
      tube: { points: [lerp(neck, centre, 0.3), centre], radii: [0.4 * sacRadiusMm, sacRadiusMm] },
    },
  };
}
