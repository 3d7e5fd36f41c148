import { PATIENT_AXES } from '../../../core/geometry/grid';
import type { Grid } from '../../../core/geometry/grid';
import { distance, moved, patientPoint, perAxis, scaled } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import { checkVolumeSize } from '../../../core/limits';
import type { Random } from '../../../core/random';
import type { PhantomOptions } from '../phantom';

/** The slices that one heartbeat gives. */
export interface Beat {
  firstSlice: number;
  /** How far the heart lies from its mean place where it moves most, within the slice's plane. */
  shift: Vec3;
  /** The contrast of the blood, as a share of its mean. */
  enhancement: number;
}

export interface Acquisition {
  grid: Grid;
  /** The standard deviation of the scanner's blur along i, j and k, before the voxel's own width is added. */
  blurMm: Vec3;
  noiseHu: number;
  aortaHu: number;
  rightHeartHu: number;
  veinHu: number;
  beats: Beat[];
  /** The length of the smear where the heart moves most. */
  smearMm: number;
}

const FIELD_OF_VIEW_MM: Vec3 = [150, 150, 125];
export const FIELD_CENTRE = patientPoint(-3, -14, 0);
/** The heart moves most in the right atrioventricular groove, and a third as much far from it. */
const MOBILE_RADIUS_MM = 28;
const LEAST_MOBILITY = 0.3;

/** Whichever of size and spacing is not given follows from the other, so that the heart fits. */
function gridFor({ size, spacing }: PhantomOptions, usualSpacing: Vec3): Grid {
  const steps = spacing ?? (size ? perAxis((axis) => FIELD_OF_VIEW_MM[axis] / size[axis]) : usualSpacing);
  const counts = size ?? perAxis((axis) => Math.round(FIELD_OF_VIEW_MM[axis] / steps[axis]));
  const origin = moved(
    FIELD_CENTRE,
    perAxis((axis) => steps[axis] * (counts[axis] - 1)),
    -0.5,
  );
  checkVolumeSize(counts, 'The phantom');
  return { size: counts, spacing: steps, origin, axes: PATIENT_AXES };
}

/** A good scan of a slow, steady heart. */
export function goodAcquisition(options: PhantomOptions): Acquisition {
  return {
    grid: gridFor(options, [0.5, 0.5, 0.5]),
    blurMm: [0.38, 0.38, 0.38],
    noiseHu: 20,
    aortaHu: 420,
    rightHeartHu: 170,
    veinHu: 150,
    beats: [{ firstSlice: 0, shift: [0, 0, 0], enhancement: 1 }],
    smearMm: 0,
  };
}

/** A scan as a clinic might give it. */
export function clinicalAcquisition(options: PhantomOptions, { between, uniform }: Random): Acquisition {
  const pixelMm = Math.round(between(30, 70)) / 100;
  // Most coronary scans have thin slices.
  const sliceMm = [0.5, 0.5, 0.625, 0.625, 0.7, 0.75, 0.8, 1, 1, 1.25, 1.5, 2][Math.floor(12 * uniform())];
  const grid = gridFor(options, [pixelMm, pixelMm, sliceMm]);
  const blurMm = between(0.33, 0.5);
  const [detectorMm, stepMm, heading] = [between(28, 42), between(0.5, 3), between(0, 2 * Math.PI)];
  const beats: Beat[] = [];
  for (let zMm = -between(0, detectorMm); zMm < grid.size[2] * grid.spacing[2] - 2; zMm += detectorMm) {
    const angle = heading + Math.PI * beats.length + between(-0.8, 0.8);
    beats.push({
      firstSlice: Math.max(0, Math.round(zMm / grid.spacing[2])),
      shift: scaled([Math.cos(angle), Math.sin(angle), 0], stepMm / 2),
      enhancement: between(0.94, 1.06),
    });
  }
  return {
    grid,
    blurMm: [blurMm, blurMm, blurMm],
    noiseHu: between(20, 36) * Math.min(1, (0.7 / grid.spacing[2]) ** 0.5),
    aortaHu: between(330, 480),
    rightHeartHu: between(140, 330),
    veinHu: between(130, 250),
    beats,
    smearMm: between(0.5, 4),
  };
}

export function mobilityAt(point: PatientPoint, mostMobile: PatientPoint): number {
  return LEAST_MOBILITY + (1 - LEAST_MOBILITY) * Math.exp(-((distance(point, mostMobile) / MOBILE_RADIUS_MM) ** 2));
}

export function beatOfSlice({ beats }: Acquisition, slice: number): Beat {
  return beats.findLast(({ firstSlice }) => firstSlice <= slice) ?? beats[0];
}

/** The variance of all the blur along each axis, the voxel's width included. */
export function blurVariancesMm2({ grid, blurMm }: Acquisition): Vec3 {
  return perAxis((axis) => blurMm[axis] ** 2 + grid.spacing[axis] ** 2 / 12);
}
