import { clamp, mean, median } from '../../core/statistics';
import { SURVEY_STRIDE } from './blood';
import type { Course } from './course';
import { STEP_MM } from './course';
import { densePeak, rimExcessHu, rimOf } from './dense';
import type { Peak } from './dense';
import { firstGuess, fitSection } from './fit-section';
import type { Fit } from './fit-section';
import type { Scanner } from './patch';
import { BED, DENSITY, RADIUS, WALL, X, Y } from './section-model';
import type { Layers } from './section-model';
import { smoothed, spansOf } from './trend';

const WALL_DEVIATION_MM = 0.2;
/** In sections of the survey: far enough to see past a lesion. */
const CALIBRE_REACH = 8;
const NARROWED_SHARE = 0.85;
const PLAQUE_SHARE = 1;
const PLAQUE_LENIENCE = 0;
const ALL_ROUND_SHARE = 0.85;
const RING_NOISES = 0.3;
const DENSE_GAP_SECTIONS = 5;
/** A ring fits a stent's mesh only roughly. */
const STENT_LENIENCE = 0.2;
const BLOOD_DEVIATION = 0.02;
const SHORTEST_STENT_MM = 6;
/** Calcium fades out over this many sections beyond where it outshines the blood. */
const FADING_SECTIONS = 3;

/** The vessel's radius around each section, from the survey and not the tree, whose radii may be anything. */
function calibresOf({ planes }: Course, survey: Fit[]): number[] {
  const around = survey.map((_, n) =>
    median(survey.slice(Math.max(0, n - CALIBRE_REACH), n + CALIBRE_REACH + 1).map(({ unknowns }) => unknowns[RADIUS])),
  );
  return planes.map((_, n) => clamp(around[Math.floor(n / SURVEY_STRIDE)], 0.6, 3));
}

/** Calcium at its peak, and the lumen beside it. */
function besideCalcium(plain: Float64Array, { x, y, valueHu }: Peak, lumenMm: number, calciumMm: number): Float64Array {
  const offMm = Math.hypot(x, y) + 1e-6;
  const shortMm = Math.max(0, lumenMm + calciumMm - offMm);
  const start = plain.slice();
  start.set([(-shortMm * x) / offMm, (-shortMm * y) / offMm, lumenMm], X);
  start.set([Math.max(800, 1.2 * valueHu), x, y, calciumMm], DENSITY);
  return start;
}

/** The lumen in every section of a course. */
export function fitLumen(scanner: Scanner, course: Course, survey: Fit[], bloodHu: number[]): Fit[] {
  const { planes } = course;
  const calibresMm = calibresOf(course, survey);
  const fitAt = (
    n: number,
    start: Float64Array,
    layers: Layers,
    steps: number,
    plaqueShare = layers === 'calcium' ? PLAQUE_SHARE : 0,
  ): Fit => {
    const blood = { bloodHu: bloodHu[n], bloodDeviationHu: BLOOD_DEVIATION * bloodHu[n] };
    return fitSection(
      scanner,
      planes[n],
      start,
      layers,
      { ...blood, wallDeviationMm: WALL_DEVIATION_MM, calibreMm: calibresMm[n], plaqueShare },
      steps,
    );
  };
  const fresh = (n: number): Float64Array =>
    firstGuess(calibresMm[n], bloodHu[n]).with(BED, Math.min(100, survey[Math.floor(n / SURVEY_STRIDE)].unknowns[BED]));
  const peaks = planes.map((plane, n) => densePeak(scanner, plane, calibresMm[n], bloodHu[n]));

  const fits: Fit[] = [];
  for (const n of planes.keys()) {
    const last = fits.at(-1)?.unknowns;
    // The last section's answer is the best start, unless it has strayed from the line or fitted something else.
    const isSound = last && !peaks[n - 1] && Math.hypot(last[X], last[Y]) < 1 && last[RADIUS] < 1.3 * calibresMm[n];
    fits.push(
      isSound ? fitAt(n, last.with(RADIUS, Math.max(0.3, last[RADIUS])), 'plain', 5) : fitAt(n, fresh(n), 'plain', 8),
    );
  }

  // One section can hardly tell a narrow lumen from a narrower one in plaque, but a whole narrowing can.
  const misfit = (trial: Fit[]): number => mean(trial.map(({ misfitHu }) => Math.log(misfitHu + scanner.noiseHu)));
  for (const [first, last] of spansOf(
    fits.map(({ unknowns }, n) => unknowns[RADIUS] < NARROWED_SHARE * calibresMm[n]),
    2,
  )) {
    const bare = fits.slice(first, last + 1);
    const inPlaque = bare.map(({ unknowns }, m) => {
      const wallMm = unknowns[WALL] + Math.max(0, calibresMm[first + m] - unknowns[RADIUS]);
      return fitAt(first + m, unknowns.with(WALL, wallMm), 'plain', 6, PLAQUE_SHARE);
    });
    if (misfit(inPlaque) < misfit(bare) + PLAQUE_LENIENCE) fits.splice(first, bare.length, ...inPlaque);
  }

  const better = (a: Fit, b: Fit): Fit => (b.misfitHu < a.misfitHu ? b : a);
  const withCalcium = (span: number[]): Fit[] => {
    const marked = span.filter((n) => peaks[n]);
    const trial = span.map((n) => {
      const nearest = marked.reduce((best, m) => (Math.abs(m - n) < Math.abs(best - n) ? m : best));
      const peak = peaks[nearest] as Peak;
      const lumenMm = clamp(Math.hypot(peak.x, peak.y) - 0.6, 0.5, calibresMm[n]);
      return fitAt(n, besideCalcium(fresh(n), peak, lumenMm, peaks[n] ? 0.8 : 0.4), 'calcium', 12);
    });
    // Two ovals have many near fits, so a section that is worse than its neighbour tries again from that one's.
    const order = [...span.keys()];
    for (const [m, from] of [
      ...order.slice(1).map((m) => [m, m - 1]),
      ...order
        .slice(1)
        .map((m) => [m - 1, m])
        .reverse(),
    ]) {
      if (trial[m].misfitHu < Math.max(0.8 * scanner.noiseHu, 1.15 * trial[from].misfitHu)) continue;
      trial[m] = better(trial[m], fitAt(span[m], trial[from].unknowns, 'calcium', 8));
    }
    return trial;
  };
  const rimHu = smoothed(
    fits.map(({ unknowns }, n) => rimExcessHu(scanner, planes[n], unknowns)),
    3,
  );
  const isRinged = (n: number): boolean =>
    rimHu[n] > RING_NOISES * scanner.noiseHu && fits[n].unknowns[RADIUS] > 1.2 && !course.atFork[n];
  /** A stent is about as bright as blood on nearly every side, which calcium seldom is. */
  const isAllRound = (span: number[]): boolean => {
    const rims = span.map((n) => rimOf(scanner, planes[n], fits[n].unknowns).map((valueHu) => valueHu / bloodHu[n]));
    return rims[0].filter((_, side) => median(rims.map((rim) => rim[side])) > ALL_ROUND_SHARE).length >= 7;
  };
  for (const [first, last] of spansOf(
    peaks.map((peak, n) => Boolean(peak) || isRinged(n)),
    DENSE_GAP_SECTIONS,
  )) {
    const span = [...planes.keys()].slice(Math.max(0, first - FADING_SECTIONS), last + FADING_SECTIONS + 1);
    const mayBeStent = (last - first) * STEP_MM >= SHORTEST_STENT_MM && isAllRound(span);
    const stented = mayBeStent ? span.map((n) => fitAt(n, fresh(n).with(DENSITY, 300), 'stent', 8)) : undefined;
    const calcified = span.filter((n) => peaks[n]).length > 1 ? withCalcium(span) : span.map((n) => fits[n]);
    const best = stented && misfit(stented) < misfit(calcified) + STENT_LENIENCE ? stented : calcified;
    span.forEach((n, m) => (fits[n] = best[m]));
  }
  return fits;
}
