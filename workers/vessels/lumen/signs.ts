import { dot } from '../../../core/geometry/vec3';
import { mmToInterpolated } from '../../../core/image/provenance';
import { clamp, quantile } from '../../../core/statistics';
import type { NotAssessedReason, Section } from '../../../core/vessels/analysis';
import { keptAtCentre } from './blurred-disc';
import type { Lumen } from './lumen';
import { isOutside } from './patch';
import type { Plane } from './patch';
import { SOFT_TISSUE_HU } from './priors';
import { blurIn, sampleNoiseHu } from './psf';
import type { PsfNoiseModel } from './psf';
import { MIDDLE, RING, ringOf, ringsAround } from './rings';
import type { Rings } from './rings';
import { areaOf } from './sections';
import { smoothed } from './trend';
import {
  BACKGROUND,
  BLOOD,
  BLUR,
  CALCIUM_RADIUS,
  DENSITY,
  OVAL_A,
  OVAL_B,
  RADIUS,
} from '../../../native-assets/kernels/section/unknowns';

/** What the image and the fit of one section show of how far it can be trusted. Shares are of the healthy lumen's. */
export interface Signs {
  /** Of the blood over plaque, or over the muscle around it. */
  contrastHu: number;
  bloodHu: number;
  /** The residual beyond the noise. */
  unexplainedHu: number;
  /** The share of the area that noise, and the fit's other unknowns, leave in doubt. */
  posterior: number;
  /** The share of the healthy lumen's contrast that the blur takes. */
  thinness: number;
  ovality: number;
  /** The logarithms of the blur here over the scanner's, and of the carried blood over the fitted one. */
  spread: number;
  dimness: number;
  middleHu: number;
  /** By how much the middle outshines most of what lies around the vessel. */
  standoutHu: number;
  rings: Rings;
  /** How much calcium or metal there is, as a share of the blood. */
  denseShare: number;
  toBoundaryMm: number;
  /** Why the scan holds nothing to measure here, if it does not. */
  gap?: NotAssessedReason;
}

/** A perivascular background that is brighter than this is a chamber on one side only. */
const MUSCLE_HU = 130;
/** A dense ring hides as much as this thickness of calcium would. Struts are thin and even, and calcium is neither. */
const RING_MM = { stent: 0.4, calcified: 1.8 };
/** The fit reads the wall this far beyond the lumen, and blur carries a neighbouring plane about as far. */
const WALL_REACH_MM = 0.5;
/** Noise puts some of the blood at a cap that lies this little above it. */
const NEAR_CAP = 0.95;
/** A residual of this share of the contrast halves a section's say in the reference. So does calcium. */
const HALF_SOUND = 0.2;
const SOUND_BESIDE_CALCIUM = 0.5;

function gapAt(psf: PsfNoiseModel, plane: Plane, radiusMm: number, bloodHu: number): NotAssessedReason | undefined {
  const { interpolated, cappedAt = Infinity } = psf.provenance;
  if (isOutside(psf, plane)) return 'outside';
  if (interpolated) {
    const tilt = Math.hypot(dot(plane.u, interpolated.normal), dot(plane.v, interpolated.normal));
    if (mmToInterpolated(psf.provenance, plane.centre) <= (radiusMm + WALL_REACH_MM) * tilt + WALL_REACH_MM)
      return 'interpolated';
  }
  return bloodHu >= NEAR_CAP * cappedAt ? 'capped' : undefined;
}

function contrastsOf({ fits, bloodHu }: Lumen): number[] {
  return smoothed(
    fits.map(({ unknowns }, n) => Math.max(20, bloodHu[n] - clamp(unknowns[BACKGROUND], SOFT_TISSUE_HU, MUSCLE_HU))),
    4,
  );
}

function unexplainedOf(psf: PsfNoiseModel, { fits }: Lumen): number[] {
  return smoothed(
    fits.map(({ misfitHu }) => misfitHu ** 2),
    2,
  ).map((square) => Math.sqrt(Math.max(0, square - sampleNoiseHu(psf) ** 2)));
}

/** From 0 to 1: how well the model explains each section, and so how much say it has in the reference. */
export function soundnessOf(psf: PsfNoiseModel, lumen: Lumen): number[] {
  const { centreline, fits, bloodHu } = lumen;
  const contrastsHu = contrastsOf(lumen);
  return unexplainedOf(psf, lumen).map((hu, n) => {
    if (gapAt(psf, centreline.planes[n], centreline.radii[n], bloodHu[n])) return 0;
    return (fits[n].layers === 'plain' ? 1 : SOUND_BESIDE_CALCIUM) / (1 + (hu / contrastsHu[n] / HALF_SOUND) ** 4);
  });
}

export function signsOf(psf: PsfNoiseModel, lumen: Lumen, sections: Section[]): Signs[] {
  const { centreline, fits, bloodHu, marks } = lumen;
  const referenceMm = sections.map((section) => section.referenceMm);
  const { normal, boundariesMm } = psf.slabs;
  const [contrastsHu, unexplainedHu] = [contrastsOf(lumen), unexplainedOf(psf, lumen)];
  const around = sections.map((section, n) => ringsAround(psf, section, referenceMm[n] / 2));
  const middlesHu = smoothed(
    around.map((values) => values[MIDDLE]),
    1.5,
  );
  const outsideHu = smoothed(
    around.map((values) => quantile(ringOf(values, RING.near), 0.6)),
    1.5,
  );
  return fits.map(({ layers, unknowns: p, radiusDeviationMm }, n): Signs => {
    const [plane, radiusMm, healthyMm2] = [centreline.planes[n], referenceMm[n] / 2, areaOf(referenceMm[n])];
    const ringMm = RING_MM[marks[n] ?? 'stent'];
    const denseMm2 = { plain: 0, stent: 2 * p[RADIUS] * ringMm, calcium: p[CALCIUM_RADIUS] ** 2 }[layers] * Math.PI;
    const heightMm = dot(plane.centre, normal);
    return {
      contrastHu: contrastsHu[n],
      bloodHu: bloodHu[n],
      unexplainedHu: unexplainedHu[n],
      posterior: (2 * Math.PI * p[RADIUS] * radiusDeviationMm) / healthyMm2,
      thinness: 1 - keptAtCentre(radiusMm, blurIn(psf, plane)),
      ovality: Math.sqrt(p[OVAL_A] ** 2 + p[OVAL_B] ** 2),
      spread: p[BLUR],
      dimness: layers === 'stent' ? 0 : Math.log(bloodHu[n] / p[BLOOD]),
      middleHu: middlesHu[n],
      standoutHu: middlesHu[n] - outsideHu[n],
      rings: around[n],
      denseShare: (denseMm2 * p[DENSITY]) / (healthyMm2 * contrastsHu[n]),
      toBoundaryMm: boundariesMm.reduce((least, mm) => Math.min(least, Math.abs(mm - heightMm)), Infinity),
      gap: gapAt(psf, plane, Math.max(centreline.radii[n], radiusMm), bloodHu[n]),
    };
  });
}
