import type { Grid } from '../../../core/geometry/grid';
import type { Vec3 } from '../../../core/geometry/vec3';
import type { Random } from '../../../core/random';
import { gridFor } from '../heart/acquisition';
import type { PhantomOptions } from '../phantom';
import { equivalentBlurMm } from '../scanner/kernel';
import type { Grain, Kernel } from '../scanner/kernel';

/** The scanner's settings, and how the contrast was timed. */
export interface Protocol {
  grid: Grid;
  kernel: Kernel;
  /** A slice takes this share from each of its neighbours. */
  sliceOverlap: number;
  /** The standard deviation of the Gaussian most like the blur along i, j and k, without the voxel's own width. */
  blurMm: Vec3;
  /** In the upper half of the scan. It rises towards the liver. */
  noiseHu: number;
  grain: Grain;
  aortaHu: number;
  leftHeartHu: number;
  rightHeartHu: number;
  veinHu: number;
  myocardiumHu: number;
  /** Of the contrast that is still arriving through the superior vena cava. */
  venaCavaHu: number;
  clipped: boolean;
}

const SLICES_MM = [0.5, 0.625, 0.625, 0.625, 0.625, 0.625, 0.625, 0.7, 0.75, 0.75, 0.9, 1];
const SCAN_LENGTH_MM = 130;
/** With their padding, these are lengths that the FFT takes. */
const MATRICES = [368, 368, 368, 416];

/**
 * The ranges are those of clinical coronary CTAs. A random number is used up even where an option overrides it, so that
 * later choices stay the same.
 */
export function clinicalProtocol(options: PhantomOptions, { between, uniform }: Random): Protocol {
  const pick = (choices: number[]): number => choices[Math.floor(uniform() * choices.length)];
  const matrix = pick(MATRICES);
  const pixelMm = Math.round((100 * between(165, 195)) / matrix) / 100;
  const grid = gridFor(
    options,
    [pixelMm, pixelMm, pick(SLICES_MM)],
    [pixelMm * matrix, pixelMm * matrix, SCAN_LENGTH_MM],
  );
  const drawnKernel = uniform() < 0.35 ? 'sharp' : 'soft';
  const name = options.kernel ?? drawnKernel;
  const kernel: Kernel =
    name === 'sharp'
      ? { name, cutOffPerMm: between(0.45, 0.6), steepness: between(2.8, 3.6), boost: between(0.3, 0.8) }
      : { name, cutOffPerMm: between(0.36, 0.46), steepness: between(2.2, 3), boost: between(0, 0.2) };
  const sliceOverlap = Math.min(0.27, between(0.3, 0.44) ** 2 / (2 * grid.spacing[2] ** 2));
  const drawnNoiseHu = name === 'sharp' ? between(28, 52) : between(17, 34);
  const aortaHu = between(320, 560);
  const myocardiumHu = 45 + aortaHu * between(0.11, 0.19);
  // A saline chaser often leaves the right heart no brighter than muscle.
  const rightHeartHu = uniform() < 0.5 ? myocardiumHu + between(0, 45) : between(170, 330);
  const inflowHu = between(500, 1300);
  const blurMm = equivalentBlurMm(kernel);
  return {
    grid,
    kernel,
    sliceOverlap,
    blurMm: [blurMm, blurMm, grid.spacing[2] * Math.sqrt(2 * sliceOverlap)],
    noiseHu: options.noiseHu ?? drawnNoiseHu,
    grain: { angle: between(-0.6, 0.6), strength: between(0.2, 2.4) },
    aortaHu,
    leftHeartHu: aortaHu * between(0.74, 1.04),
    rightHeartHu,
    veinHu: aortaHu * between(0.28, 0.62),
    myocardiumHu,
    venaCavaHu: uniform() < 0.6 ? inflowHu : rightHeartHu,
    clipped: options.clipped ?? false,
  };
}
