import type { Grid } from '../../../core/geometry/grid';
import type { Vec3 } from '../../../core/geometry/vec3';

/** Time-of-flight signals, where brain is 1. */
const SIGNAL = { air: 0, bone: 0.15, fluid: 0.45, grey: 0.92, white: 1.05, muscle: 0.85, eye: 0.5 };

const BRAIN: Ellipsoid = { centre: [0, 12, 14], radiiMm: [66, 82, 62] };
const ORBIT: Ellipsoid = { centre: [31, -52, -20], radiiMm: [16, 22, 14] };
const EYE: Ellipsoid = { centre: [32, -64, -20], radiiMm: [11.5, 11.5, 11.5] };
const CLIVUS: Ellipsoid = { centre: [0, 5, -26], radiiMm: [9, 7, 12] };
const VENTRICLE: Ellipsoid = { centre: [11, 12, 29], radiiMm: [6, 26, 7] };
const CISTERN: Ellipsoid = { centre: [0, 1, -2], radiiMm: [19, 16, 9] };
/** How far outside the brain each layer ends. */
const LAYERS_MM = { fluid: 2, innerTable: 4, marrow: 6.5, outerTable: 8.5, fat: 13, skin: 14.5 };

interface Ellipsoid {
  centre: Vec3;
  radiiMm: Vec3;
}

/** 1 on the surface. */
function squaredRadius({ centre, radiiMm }: Ellipsoid, x: number, y: number, z: number): number {
  const u = (x - centre[0]) / radiiMm[0];
  const v = (y - centre[1]) / radiiMm[1];
  const w = (z - centre[2]) / radiiMm[2];
  return u * u + v * v + w * w;
}

/** Roughly how far inside the brain's surface a place lies. */
export function brainDepthMm(x: number, y: number, z: number): number {
  return (1 - Math.sqrt(squaredRadius(BRAIN, x, y, z))) * BRAIN.radiiMm[0];
}

/** `pattern` is smooth, from about −1.5 to 1.5, and its zeros are the sulci. */
function signalAt(x: number, y: number, z: number, pattern: number, fat: number): number {
  const depth = brainDepthMm(x, y, z);
  const side = Math.abs(x);
  if (z < -5 && y < 13) {
    if (squaredRadius(EYE, side, y, z) < 1) return SIGNAL.eye;
    const orbit = squaredRadius(ORBIT, side, y, z);
    if (orbit < 1) return Math.abs(pattern) < 0.15 ? SIGNAL.muscle : fat * (0.9 + 0.08 * pattern);
    const clivus = squaredRadius(CLIVUS, x, y, z);
    if (clivus < 1) return fat * (0.75 + 0.08 * pattern);
    if (orbit < 1.3 || clivus < 1.4) return SIGNAL.bone;
  }
  if (depth > 0) {
    if (depth < 18)
      return Math.abs(pattern) < 0.13 || side < 1 ? SIGNAL.fluid : Math.abs(pattern) < 0.6 ? SIGNAL.grey : SIGNAL.white;
    return squaredRadius(VENTRICLE, side, y, z) < 1 || squaredRadius(CISTERN, x, y, z) < 1
      ? SIGNAL.fluid
      : SIGNAL.white;
  }
  if (-depth > LAYERS_MM.skin) return SIGNAL.air;
  if (-depth > LAYERS_MM.fat) return SIGNAL.muscle;
  if (-depth > LAYERS_MM.outerTable + pattern) return fat * (1 + 0.1 * pattern);
  if (-depth > LAYERS_MM.marrow) return SIGNAL.bone;
  if (-depth > LAYERS_MM.innerTable) return pattern > 0 ? 0.7 * fat : SIGNAL.bone;
  return -depth > LAYERS_MM.fluid ? SIGNAL.bone : SIGNAL.fluid;
}

/** Fills `values` with a head that has no vessels. `fat` is the signal of fat, which a scanner may suppress. */
export function paintHeadTissues({ size, spacing, origin }: Grid, values: Float32Array, fat: number): void {
  const waves = (axis: number, wave: (phase: number) => number): Float32Array =>
    Float32Array.from({ length: size[axis] }, (_, index) => {
      const mm = origin[axis] + index * spacing[axis];
      return wave(0.3 * mm + 0.9 * Math.sin(0.11 * mm + axis));
    });
  const [[sinX, sinY, sinZ], [cosX, cosY, cosZ]] = [Math.sin, Math.cos].map((wave) =>
    [0, 1, 2].map((axis) => waves(axis, wave)),
  );
  for (let k = 0, offset = 0; k < size[2]; k++) {
    for (let j = 0; j < size[1]; j++) {
      for (let i = 0; i < size[0]; i++, offset++) {
        // A gyroid, which folds much as a cortex does.
        const pattern = sinX[i] * cosY[j] + sinY[j] * cosZ[k] + sinZ[k] * cosX[i];
        values[offset] = signalAt(
          origin[0] + i * spacing[0],
          origin[1] + j * spacing[1],
          origin[2] + k * spacing[2],
          pattern,
          fat,
        );
      }
    }
  }
}
