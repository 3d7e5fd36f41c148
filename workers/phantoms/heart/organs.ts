import { PATIENT_AXES } from '../../../core/geometry/grid';
import { dot, moved, patientPoint, perAxis } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import { seededRandom } from '../../../core/random';
import { CARDIAC_AXES, cardiac, LEFT_VENTRICLE, onVentricle } from './frame';
import { blend, ellipsoid, rod, union } from './shapes';
import type { Shape } from './shapes';

/** In the order of painting: each covers those before it. */
export const ORGANS = [
  'lung',
  'liver',
  'bone',
  'fat',
  'wall',
  'myocardium',
  'rightAtrium',
  'rightVentricle',
  'pulmonaryArtery',
  'leftAtrium',
  'leftVentricle',
  'aorta',
] as const;

export type Organ = (typeof ORGANS)[number];

export interface Organs {
  /** The signed distance from a place in the model to each of `ORGANS`. */
  distances: (point: Vec3) => number[];
  /** The outside of the heart and the great vessels, on which the arteries lie. */
  surface: Shape;
  leftVentricleWall: Shape;
  leftAtrium: Shape;
  aorta: Shape;
  rootCentre: PatientPoint;
}

const THIN_WALL_MM = 0.9;
const RIGHT_VENTRICLE_WALL_MM = 2.5;
const EPICARDIAL_FAT_MM = 5.5;

/** The organs around the coronary arteries, in the model's own frame. */
export function organsOf(seed: number): Organs {
  const random = seededRandom(seed);
  const near = (point: Vec3, mm = 1.5): PatientPoint =>
    patientPoint(...perAxis((axis) => point[axis] + random.between(-mm, mm)));
  const about = (radii: Vec3): Vec3 => perAxis((axis) => radii[axis] * random.between(0.95, 1.05));
  const ball = (centre: Vec3, radius: number): Shape => ellipsoid(centre, [radius, radius, radius], PATIENT_AXES);

  const { apicalMm, halfLengthMm, radiusMm } = LEFT_VENTRICLE;
  const [ax, ay, az] = CARDIAC_AXES[0];
  const belowValves =
    (shape: Shape): Shape =>
    (x, y, z) =>
      -blend(-shape(x, y, z), ax * x + ay * y + az * z + 2, 8);
  const leftVentricleWall = belowValves(
    ellipsoid(cardiac(apicalMm, 0, 0), about([halfLengthMm, radiusMm, radiusMm]), CARDIAC_AXES),
  );
  const pulmonaryValve = near([9, -44, 34]);
  const rightVentricleWall = union(
    10,
    belowValves(ellipsoid(near(cardiac(20, 27, -7)), about([55, 35, 30]), CARDIAC_AXES)),
    rod(cardiac(28, 28, 10), 17, pulmonaryValve, 13),
  );

  const rootCentre = near([-17, -23, 25], 1);
  const ascending = near([-25, -30, 54], 3);
  const aortaRadius = random.between(13, 15.5);
  const sinuses = [
    [5.5, 4, 2],
    [0, -6.5, -2],
    [-5.5, 3, -3],
  ].map(([x, y, z]) => ball(moved(rootCentre, [x, y, z]), 11.5));
  const aorta = union(
    2,
    ...sinuses,
    rod(moved(rootCentre, [-2, -1, 7]), 12.5, ascending, aortaRadius),
    rod(ascending, aortaRadius, [-16, -22, 130], aortaRadius),
    rod([22, 60, 130], 12, [10, 56, -150], 11),
  );
  const trunk = near([13, -24, 60]);
  const pulmonaryArtery = union(
    4,
    rod(pulmonaryValve, 11, trunk, 12),
    rod(trunk, 12, [34, 30, 68], 9),
    rod([4, 0, 60], 10, [-75, 10, 54], 8),
  );
  const leftAtrium = union(
    6,
    ellipsoid(near([-16, 16, 16]), about([29, 18, 22]), PATIENT_AXES),
    ellipsoid(cardiac(-14, -4, -1), [11, 25, 25], CARDIAC_AXES),
    rod([2, 20, 28], 7, near([48, 30, 46], 4), 4.5),
    rod([-2, 26, 10], 7, near([42, 48, 8], 4), 4.5),
    rod([-36, 16, 26], 7, near([-78, 10, 34], 4), 4.5),
    rod([-34, 24, 10], 7, near([-72, 42, 4], 4), 4.5),
  );
  const rightAtrium = union(
    7,
    ellipsoid(near([-48, -14, -2]), about([19, 21, 26]), PATIENT_AXES),
    rod([-50, -10, 15], 10, [-50, -14, 130], 8.5),
    rod([-42, -2, -15], 12, [-38, 6, -70], 11),
    rod([-48, -24, 12], 9, near([-44, -36, 24]), 4),
  );
  const leftValves = union(
    1,
    rod(cardiac(-8, -3, -2), 14, cardiac(12, 0, 0), 15),
    rod(cardiac(16, 6, 6), 13, moved(rootCentre, [4, 1, -8]), 10),
  );
  const tricuspid = rod(cardiac(-14, 42, -12), 13, cardiac(12, 44, -12), 11);
  const papillaryMuscles = union(
    1,
    ...[65, 160].map((degrees) => rod(onVentricle(28, degrees, -18), 3.5, onVentricle(56, degrees, -10), 6)),
  );
  const leftWallMm = random.between(9, 11);

  const thorax = ellipsoid([-10, 14, 0], [140, 98, 900], PATIENT_AXES);
  const mediastinum = ellipsoid([-12, -5, 60], [24, 110, 900], PATIENT_AXES);
  const liver = ellipsoid([-40, -5, -112], [115, 100, 62], PATIENT_AXES);
  const bone = union(
    1,
    rod([-16, 76, -300], 17, [-16, 76, 300], 17),
    ellipsoid([-12, -91, 40], [15, 5, 110], PATIENT_AXES),
  );
  const waves = Array.from({ length: 3 }, () => perAxis(() => random.between(-0.75, 0.75)));

  const muscle: Shape = (x, y, z) => blend(leftVentricleWall(x, y, z), rightVentricleWall(x, y, z), 3);
  const thinWalled = union(0.1, aorta, pulmonaryArtery, leftAtrium, rightAtrium, tricuspid, leftValves);

  const distances = ([x, y, z]: Vec3): number[] => {
    const left = leftVentricleWall(x, y, z);
    const right = rightVentricleWall(x, y, z);
    const toAorta = aorta(x, y, z);
    const toTrunk = pulmonaryArtery(x, y, z);
    const toLeftAtrium = leftAtrium(x, y, z);
    const toRightAtrium = Math.min(rightAtrium(x, y, z), tricuspid(x, y, z));
    const toValves = leftValves(x, y, z);
    const myocardium = blend(left, right, 3);
    const wall = Math.min(toAorta, toTrunk, toLeftAtrium, toRightAtrium, toValves) - THIN_WALL_MM;
    const trabeculae = myocardium < 3 ? waves.reduce((sum, wave) => sum + Math.sin(dot(wave, [x, y, z])), 0) : 0;
    const leftCavity = Math.max(left + leftWallMm + 0.35 * trabeculae, -papillaryMuscles(x, y, z));
    const rightCavity = right + RIGHT_VENTRICLE_WALL_MM + 0.6 * Math.max(0, trabeculae);
    const toThorax = thorax(x, y, z);
    return [
      toThorax,
      Math.max(liver(x, y, z), toThorax),
      bone(x, y, z),
      blend(
        blend(myocardium - EPICARDIAL_FAT_MM, Math.min(wall - 1.5, toAorta - 5), 24),
        Math.max(mediastinum(x, y, z), toThorax, -z - 45, 2 - bone(x, y, z)),
        6,
      ),
      wall,
      myocardium,
      Math.max(toRightAtrium, 2 - toAorta, 2 - toLeftAtrium),
      Math.max(rightCavity, 0.4 * trabeculae - left, 2.5 - toAorta, 3 - toValves),
      toTrunk,
      Math.max(toLeftAtrium, 2 - toAorta),
      blend(leftCavity, toValves, 5),
      toAorta,
    ];
  };

  return {
    distances,
    surface: (x, y, z) => Math.min(muscle(x, y, z), thinWalled(x, y, z) - THIN_WALL_MM),
    leftVentricleWall,
    leftAtrium,
    aorta,
    rootCentre,
  };
}
