import { fan } from '../../../core/geometry/directions';
import type { Grid } from '../../../core/geometry/grid';
import { moved } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import type { Volume } from '../../../core/image/volume';
import { median, quantile, quantiles } from '../../../core/statistics';
import { Probe } from './probe';

/** A scan, and the levels that the tracker reads from it. Every threshold follows from these. */
export interface IntensityModel {
  grid: Grid;
  probe: Probe;
  /** Enhanced blood, where the lumen is wide enough not to be dimmed by blur. */
  blood: number;
  /** The perivascular background. Anything darker counts as this. */
  background: number;
  /** The standard deviation of an interpolated sample. */
  noise: number;
  /** The standard deviation of the scanner's blur, taken over all directions. */
  blurMm: number;
}

/** In Hounsfield units, only lung is darker. No other kind of image has such values. */
export const LUNG_HU = -250;
/** The lower quartile of the difference of two normal samples, in standard deviations. Edges lie far above it. */
const QUARTILE_OF_DIFFERENCE = 0.45;
/** A clinical scanner's blur before its voxels add theirs. */
const OPTICS_BLUR_MM = 0.42;

/** The levels within a few centimetres of `centre`. */
export function intensityModelAround(volume: Volume, centre: PatientPoint): IntensityModel {
  const probe = new Probe(volume);
  const shells = (radiiMm: number[]): PatientPoint[] =>
    radiiMm.flatMap((mm) => fan(200).map((direction) => moved(centre, direction, mm)));
  const places = shells([4, 7, 10, 14, 18, 23, 29, 36]);
  const all = probe.at(places);
  // Noise is correlated over about a millimetre.
  const shifted = probe.at(places.map((place) => moved(place, [0.6, 0.64, 0.48], 1.5)));
  const lung = quantile(all, 0.9) < LUNG_HU ? -Infinity : LUNG_HU;
  const tissue = all.filter((value) => value > lung);
  const [background, brightest] = quantiles(tissue, [0.08, 0.97]);
  const pools = median(tissue.filter((value) => value >= background + 0.6 * (brightest - background)));
  // What was clipped to 0 has lost its noise, even if a trace has been added since.
  const isClipped = (n: number): boolean => Math.abs(all[n]) + Math.abs(shifted[n]) < 0.01 * (brightest - background);
  const differences = all
    .map((value, n) => Math.abs(value - shifted[n]))
    .filter((gap, n) => gap > 0 && all[n] > lung && !isClipped(n));
  return {
    grid: volume.grid,
    probe,
    // With no pool nearby, the vessel at the centre is the only blood to go by.
    blood: Math.max(pools, quantile(probe.at(shells([0.5, 1.5, 2.5, 3.5])), 0.98)),
    background,
    noise: differences.length > tissue.length / 3 ? quantile(differences, 0.25) / QUARTILE_OF_DIFFERENCE : 0,
    blurMm: Math.hypot(OPTICS_BLUR_MM, 0.3 * Math.hypot(...volume.grid.spacing)),
  };
}

/** How far blood stands above the background. */
export function bloodContrast({ blood, background }: IntensityModel): number {
  return blood - background;
}

/** Anything brighter is calcium or metal. */
export function denseLevel(model: IntensityModel): number {
  return model.blood + 0.25 * bloodContrast(model) + 2 * model.noise;
}

/** The contrast that the filter, which picks the best of many places, finds in noise and the texture of tissue. */
export function faintestContrast(model: IntensityModel): number {
  return Math.hypot(1.1 * model.noise, 0.05 * bloodContrast(model));
}
