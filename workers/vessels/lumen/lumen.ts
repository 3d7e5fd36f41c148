import { clamp, median, near, quantile } from '../../../core/statistics';
import { bloodAlong, SURVEY_STRIDE, surveyOf } from './blood';
import type { Inflow } from './blood';
import { radiusKeeping } from './blurred-disc';
import { costOf, densePeak, fitCalcium } from './calcium';
import { fitChain } from './fit-chain';
import type { Fit, Link } from './fit-chain';
import { brightestIn, patchOf } from './patch';
import { firstGuess, SOFT_TISSUE_HU, WALL_MM } from './priors';
import { sampleNoiseHu, slabOf } from './psf';
import type { PsfNoiseModel } from './psf';
import { STEP_MM } from './resampled-centreline';
import type { ResampledCentreline } from './resampled-centreline';
import { fitRing, isBrightAllRound, rimExcessHu } from './stent';
import { smoothed, spansOf } from './trend';
import { BACKGROUND, DENSITY, RADIUS } from '../../../native-assets/kernels/section/unknowns';

export interface Lumen {
  centreline: ResampledCentreline;
  /** The blood's value, as carried along the vessel. */
  bloodHu: number[];
  fits: Fit[];
  marks: ('calcified' | 'stent' | undefined)[];
}

/** In sections of the survey: far enough to see past a lesion. */
const CALIBRE_REACH = 7;
/** Plaque may bulge this far beyond the healthy wall. */
const BULGE_MM = 0.8;
const BLOOD_DEVIATION = 0.12;
const BLUR_DEVIATION = 0.15;
const STEPS = 6;
const POOLS_OVER_ARTERY = 1.15;
const DENSE_GAP_SECTIONS = 5;
/** Calcium and struts fade out over this many sections beyond where they outshine the blood. */
const FADING_SECTIONS = 3;
const SHORTEST_RING_MM = 2;
/** A shorter ring is calcium all round the lumen. */
export const SHORTEST_STENT_MM = 8.5;
/** A stent too narrow to look hollow is still this dense along nearly all its length. */
const SOLID_STENT_HU = 550;
/** In a narrower lumen, the blur of the struts fills the middle too. */
const LEAST_HOLLOW_RADIUS_MM = 1.2;
const RING_NOISES = 0.4;
/** A sharp kernel brightens the rim of a bare lumen too. A ring is metal or calcium if it holds this thickness of blood. */
const LEAST_RING_MM = 0.62;
/** A ring fits a stent's mesh only roughly, so it may cost this much more than calcium. */
const RING_LENIENCE = 0.2;

function linksOf(psf: PsfNoiseModel, { planes }: ResampledCentreline, survey: Fit[], bloodHu: number[]): Link[] {
  const radii = survey.map(({ unknowns }) => unknowns[RADIUS]);
  const around = radii.map((_, n) => clamp(quantile(near(radii, n, CALIBRE_REACH), 0.5), 0.6, 4));
  const calibresMm = smoothed(
    planes.map((_, n) => around[Math.floor(n / SURVEY_STRIDE)]),
    SURVEY_STRIDE,
  );
  const slabs = planes.map(({ centre }) => slabOf(psf.slabs, centre));
  return planes.map((plane, n) => {
    const calibreMm = calibresMm[n];
    const patch = patchOf(psf, plane, calibreMm, calibreMm + WALL_MM + BULGE_MM);
    const start = firstGuess(calibreMm, bloodHu[n]);
    // The brightness of a narrow lumen gives its size.
    const kept = (brightestIn(patch, 0.8).valueHu - SOFT_TISSUE_HU) / Math.max(50, bloodHu[n] - SOFT_TISSUE_HU);
    if (kept > -1)
      start[RADIUS] = Math.min(calibreMm, 1.3 * radiusKeeping(clamp(kept, 0.1, 0.9999), Math.sqrt(patch.blur[0])));
    start[BACKGROUND] = Math.min(100, survey[Math.floor(n / SURVEY_STRIDE)].unknowns[BACKGROUND]);
    const expectation = {
      bloodHu: bloodHu[n],
      bloodDeviation: BLOOD_DEVIATION,
      blurDeviation: BLUR_DEVIATION,
      calibreMm,
      mayHavePlaque: true,
    };
    return { patch, start, expectation, isAtBoundary: slabs[n] !== slabs[n + 1] };
  });
}

/** Refits each stretch that is denser than blood with calcium or a stent, where that explains it better. */
function addCalciumAndStents(
  psf: PsfNoiseModel,
  centreline: ResampledCentreline,
  links: Link[],
  fits: Fit[],
): Lumen['marks'] {
  const { planes, atFork } = centreline;
  const peaks = links.map((link, n) => densePeak(psf, planes[n], link));
  const excesses = fits.map(({ unknowns }, n) => rimExcessHu(psf, planes[n], unknowns));
  const isHollow = smoothed(excesses, 3).map(
    (excessHu, n) =>
      excessHu > RING_NOISES * sampleNoiseHu(psf) && fits[n].unknowns[RADIUS] > LEAST_HOLLOW_RADIUS_MM && !atFork[n],
  );
  const marks: Lumen['marks'] = fits.map(() => undefined);
  for (const [first, last] of spansOf(
    peaks.map((peak, n) => Boolean(peak) || isHollow[n]),
    DENSE_GAP_SECTIONS,
  )) {
    const from = Math.max(0, first - FADING_SECTIONS);
    const part = <Item>(all: Item[]): Item[] => all.slice(from, last + FADING_SECTIONS + 1);
    const [plain, lengthMm] = [part(fits), (last - first) * STEP_MM];
    const mayBeRing = lengthMm >= SHORTEST_RING_MM && isBrightAllRound(psf, part(planes), part(links), plain);
    const ring = mayBeRing ? fitRing(psf, part(planes), part(links)) : [];
    const ringed = median(ring.map(({ unknowns }) => unknowns[DENSITY])) > LEAST_RING_MM * psf.bloodHu && ring;
    const other = fitCalcium(psf, part(planes), part(links), plain, part(peaks)) ?? plain;
    const hollowShare = isHollow.slice(first, last + 1).filter(Boolean).length / (last + 1 - first);
    const denseHu = quantile(
      peaks.slice(first, last + 1).map((peak) => peak?.valueHu ?? 0),
      0.2,
    );
    const isStentLike =
      lengthMm >= SHORTEST_STENT_MM && (hollowShare > 0.4 || denseHu > Math.max(SOLID_STENT_HU, 1.3 * psf.bloodHu));
    const allowance = isStentLike ? RING_LENIENCE : -RING_LENIENCE / 2;
    const best = ringed && costOf(psf, ringed) < costOf(psf, other) + allowance ? ringed : other;
    if (best === plain) continue;
    fits.splice(from, best.length, ...best);
    marks.fill(best === ringed && isStentLike ? 'stent' : 'calcified', from, from + best.length);
  }
  return marks.fill(undefined, 0, centreline.insideParent);
}

/** The lumen in every section of a centreline. */
export function fitLumen(psf: PsfNoiseModel, centreline: ResampledCentreline, inflow: Inflow): Lumen {
  if (centreline.planes.length === 0) return { centreline, bloodHu: [], fits: [], marks: [] };
  const survey = surveyOf(psf, centreline);
  const bloodHu = bloodAlong(psf, centreline, survey, inflow);
  const links = linksOf(psf, centreline, survey, bloodHu);
  const fits = fitChain(psf, links, 'plain', STEPS);
  // Calcium must outshine this tree's blood. In a scan timed for the lungs, the pools are far brighter than that.
  const arterialHu = Math.min(psf.bloodHu, POOLS_OVER_ARTERY * Math.max(inflow.upstreamHu ?? 0, ...bloodHu));
  return {
    centreline,
    bloodHu,
    fits,
    marks: addCalciumAndStents({ ...psf, bloodHu: arterialHu }, centreline, links, fits),
  };
}
