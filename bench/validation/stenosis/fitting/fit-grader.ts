/** Fits the networks, and then what depends on their errors in the patients that each has not seen. */
import { greatest, range, sum } from 'd3-array';
import { seededRandom } from '../../../../core/random';
import { mean, quantile } from '../../../../core/statistics';
import { LEAST_GRADED_DIAMETER_MM } from '../../../../core/vessels/analysis';
import { candidatesOf } from '../../../../workers/vessels/lumen/grading/candidates';
import { FEATURE_COUNT } from '../../../../workers/vessels/lumen/grading/features';
import { estimatesOf, standardized } from '../../../../workers/vessels/lumen/grading/grader';
import type { Estimate, Grader, PackedMatrix } from '../../../../workers/vessels/lumen/grading/grader';
import type { Clues } from '../../../../workers/vessels/lumen/grading/legibility';
import { RANGE_DEVIATIONS } from '../../../../workers/vessels/lumen/uncertainty';
import { isBelieved } from '../../../../workers/vessels/lumen/verdicts';
import { withoutFold } from '../folds';
import type { Example } from './examples';
import type { Lesson } from './lessons';
import { trained } from './train';
import type { Drawn, Training } from './train';

/** The share of the arteries shown that comes from each kind of lesson. */
const SHARES: Record<Lesson['kind'], number> = { real: 0.42, simulated: 0.4, tubes: 0.18 };

/** What is assessed goes by whether stenoses of this much or more are graded, or at least named as candidates. */
const MUST_SHOW = 0.6;
/** One that is underrated by more than this was as good as missed. */
const MOST_UNDERRATED = 0.2;

const short = (value: number): number => Number(value.toPrecision(4));

export function scalesOf(lessons: Lesson[]): Pick<Grader, 'means' | 'spreads'> {
  const some = lessons.flatMap(({ varied }) => varied).filter((_, n) => n % 7 === 0);
  const columns = range(FEATURE_COUNT).map((column) =>
    some.flatMap(({ features }) => range(column, features.length, 5 * FEATURE_COUNT).map((at) => features[at])),
  );
  const means = columns.map((values, n) => (n === 0 ? 0 : short(mean(values))));
  const spreads = columns.map((values, n) => short(Math.sqrt(mean(values.map((value) => (value - means[n]) ** 2)))));
  return { means, spreads };
}

export function networkWithout(
  fold: number,
  lessons: Lesson[],
  scales: Pick<Grader, 'means' | 'spreads'>,
  training: Training,
): PackedMatrix[] {
  const random = seededRandom(fold + 1);
  const pools = Object.entries(SHARES).map(([kind, share]) => ({
    share,
    examples: lessons
      .filter((lesson) => lesson.kind === kind && lesson.fold !== fold)
      .flatMap(({ asItIs, varied }) => [...asItIs, ...varied])
      .map((example): Drawn => ({ ...example, inputs: standardized(example.features, scales) })),
  }));
  const draw = (): Drawn => {
    let left = random.uniform();
    const { examples } = pools.find(({ share }) => (left -= share) < 0) ?? pools[0];
    return examples[Math.floor(random.uniform() * examples.length)];
  };
  return trained(draw, training, random);
}

type Call = Pick<Estimate, 'loss' | 'deviation'> & { isGraded: boolean };

/** Each true lesion of an artery, with the likeliest candidate in it. */
function outcomesOf(
  { features, lesions, referenceMm }: Example,
  grader: Omit<Grader, 'hazards'>,
): (Example['lesions'][number] & { call?: Call })[] {
  const estimates = estimatesOf(features, grader);
  const candidates = candidatesOf(estimates).filter(
    ({ minimalLumen }) => referenceMm[minimalLumen] >= LEAST_GRADED_DIAMETER_MM,
  );
  return lesions.map((lesion) => {
    const best = greatest(
      candidates.filter(({ minimalLumen }) => minimalLumen >= lesion.first - 2 && minimalLumen <= lesion.last + 2),
      ({ chance }) => chance,
    );
    if (!best) return lesion;
    const { loss, deviation } = estimates[best.minimalLumen];
    const isGraded = isBelieved(best.chance, referenceMm[best.minimalLumen]);
    return { ...lesion, call: { loss: best.isShut ? 1 : loss, deviation, isGraded } };
  });
}

/** The weights, none under 0, with which the hazards best explain which stenoses were missed. */
function hazardsOf(cases: { clues: Clues; isFound: boolean }[]): Clues {
  const names = Object.keys(cases[0].clues) as (keyof Clues)[];
  const rows = cases.map(({ clues }) => names.map((name) => clues[name] ** 2));
  const exposures = names.map((_, m) => sum(rows, (row) => row[m]));
  let weights = exposures.map((exposure) => (0.01 * rows.length) / exposure);
  // Expectation-maximization: each miss is shared between the clues by their hazards.
  for (let round = 0; round < 200; round++) {
    const blame = names.map(() => 0);
    for (const row of rows.filter((_, n) => !cases[n].isFound)) {
      const missed = -Math.expm1(-sum(row, (square, m) => square * weights[m]));
      for (const [m, square] of row.entries()) blame[m] += (square * weights[m]) / missed;
    }
    weights = blame.map((share, m) => share / exposures[m]);
  }
  return Object.fromEntries(names.map((name, m) => [name, short(weights[m])])) as Clues;
}

/** Adds what is learnt from each network's errors in the patients that it has not seen. */
export function calibratedGrader(lessons: Lesson[], fitted: Omit<Grader, 'widening' | 'hazards'>): Grader {
  const lesions = lessons.flatMap(({ kind, fold, varied }) => {
    const grader = withoutFold({ ...fitted, widening: 1 }, fold);
    return kind === 'tubes' ? [] : varied.flatMap((example) => outcomesOf(example, grader));
  });
  // The planted ones are made hard on purpose, and would widen the range of a usual lesion too far.
  const errors = lesions.flatMap(({ loss, call, isPlanted }) =>
    call?.isGraded && !isPlanted ? [Math.abs(call.loss - loss) / call.deviation] : [],
  );
  // An occlusion is faint in itself, which tells nothing of the image.
  const severe = lesions.filter(({ loss }) => loss >= MUST_SHOW && loss < 1);
  return {
    widening: short(quantile(errors, 0.9) / RANGE_DEVIATIONS),
    hazards: hazardsOf(
      severe.map(({ clues, loss, call }) => ({
        clues,
        isFound: call !== undefined && call.loss > loss - MOST_UNDERRATED,
      })),
    ),
    ...fitted,
  };
}
