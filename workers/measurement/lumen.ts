import { mean } from '../../core/statistics';
import { SURVEY_STRIDE } from './blood';
import type { Course } from './course';
import { STEP_MM } from './course';
import { firstGuess, fitSection } from './fit-section';
import type { Expectation, Fit } from './fit-section';
import { patchOf, valueIn } from './patch';
import type { Plane, Scanner } from './patch';
import { BED, CALCIUM_RADIUS, DENSITY, RADIUS, X, Y } from './section-model';
import { spansOf } from './trend';

const PLAQUE_DEVIATION_MM = 0.3;
const BLOOD_DEVIATION = 0.02;
const SHORTEST_STENT_MM = 6;
/** Calcium fades out over this many sections beyond where it outshines the blood. */
const FADING_SECTIONS = 3;

interface Peak {
  x: number;
  y: number;
  valueHu: number;
}

/** The brightest place in or on the vessel, if it is denser than blood and not the edge of a chamber. */
function densePeak(scanner: Scanner, plane: Plane, radiusMm: number, bloodHu: number): Peak | undefined {
  const { samples, count } = patchOf(scanner, plane, 0, 0, radiusMm + 1.2, Infinity);
  let best = 0;
  for (let n = 3; n < 3 * count; n += 3) if (samples[n + 2] > samples[best + 2]) best = n;
  const [x, y, valueHu] = samples.subarray(best, best + 3);
  if (count === 0 || valueHu < 1.12 * bloodHu + 2.5 * scanner.noiseHu) return undefined;
  const farther = (radiusMm + 3) / (Math.hypot(x, y) + 1e-6);
  return valueIn(scanner, plane, farther * x, farther * y) > 0.75 * valueHu ? undefined : { x, y, valueHu };
}

/** The lumen in every section of a course. */
export function fitLumen(scanner: Scanner, { planes, radii }: Course, survey: Fit[], bloodHu: number[]): Fit[] {
  const expected = (n: number): Expectation => ({
    bloodHu: bloodHu[n],
    bloodDeviationHu: BLOOD_DEVIATION * bloodHu[n],
    wallDeviationMm: PLAQUE_DEVIATION_MM,
  });
  const fresh = (n: number): Float64Array => {
    const start = firstGuess(radii[n], bloodHu[n]);
    start[BED] = Math.min(100, survey[Math.floor(n / SURVEY_STRIDE)].unknowns[BED]);
    return start;
  };
  const peaks = planes.map((plane, n) => densePeak(scanner, plane, radii[n], bloodHu[n]));
  const fits: Fit[] = [];
  for (const [n, plane] of planes.entries()) {
    const last = fits.at(-1);
    // The last section's answer is the best start, unless it has strayed from the line or fitted something else.
    const isSound =
      last &&
      !peaks[n - 1] &&
      Math.hypot(last.unknowns[X], last.unknowns[Y]) < 1 &&
      last.unknowns[RADIUS] < 1.5 * radii[n];
    const start = isSound ? last.unknowns.with(RADIUS, Math.max(0.3, last.unknowns[RADIUS])) : fresh(n);
    fits.push(fitSection(scanner, plane, start, 'plain', expected(n), isSound ? 5 : 8));
  }

  const withCalcium = (n: number, { x, y, valueHu }: Peak): Fit => {
    const offMm = Math.hypot(x, y) + 1e-6;
    const start = fresh(n);
    start.set([Math.max(800, 1.2 * valueHu), x, y, peaks[n] ? 0.8 : 0.4], DENSITY);
    start[RADIUS] = Math.max(0.5, Math.min(radii[n], offMm - start[CALCIUM_RADIUS]));
    const shortMm = Math.max(0, start[RADIUS] + start[CALCIUM_RADIUS] - offMm);
    start[X] = (-shortMm * x) / offMm;
    start[Y] = (-shortMm * y) / offMm;
    return fitSection(scanner, planes[n], start, 'calcium', expected(n), 14);
  };
  for (const [first, last] of spansOf(peaks.map(Boolean), 3)) {
    if (first === last) continue;
    const span = [...planes.keys()].slice(Math.max(0, first - FADING_SECTIONS), last + FADING_SECTIONS + 1);
    const peakNear = (n: number): Peak =>
      span
        .flatMap((m) => (peaks[m] ? [{ ...peaks[m], away: Math.abs(m - n) }] : []))
        .sort((a, b) => a.away - b.away)[0];
    const calcified = span.map((n) => withCalcium(n, peakNear(n)));
    const stented =
      (last - first) * STEP_MM < SHORTEST_STENT_MM
        ? undefined
        : span.map((n) => fitSection(scanner, planes[n], fresh(n).with(DENSITY, 300), 'stent', expected(n), 8));
    const misfit = (trial: Fit[]): number => mean(trial.map(({ misfitHu }) => Math.log(misfitHu + scanner.noiseHu)));
    const best = stented && misfit(stented) < misfit(calcified) ? stented : calcified;
    span.forEach((n, m) => (fits[n] = best[m]));
  }
  return fits;
}
