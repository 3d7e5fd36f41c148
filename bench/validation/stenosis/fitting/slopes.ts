/** What the networks are asked to get right: the slope of one section's cost by each output. */
import { clamp, probability } from '../../../../core/statistics';
import { lossFrom, OUTPUT, USUAL_SCATTER } from '../../../../workers/vessels/lumen/grading/grader';
import { TARGET } from './examples';

/** How much the verdict on a narrowing counts, and how much its size and its plaque do. */
export interface Emphasis {
  verdict: number;
  sizes: number;
}

/** A section counts as narrowed from the first of these losses, and wholly so from the second. */
const NARROWED = [0.1, 0.22];
/** An artefact that seems to take half the diameter counts this many times more than a plain section. */
const ARTEFACT_WEIGHT = 12;
/** It counts more still in an artery thinner than this, where true lesions matter less and are rarer than planted ones. */
const THIN_MM = 2.6;
/** A true narrowing of under a quarter counts this little, since the healthy artery varies as much. */
const MILD_WEIGHT = 0.4;
/** Plaque that narrows nothing is rare and faint, and would be passed over if it counted only once. */
const IN_WALL_WEIGHT = 3;
const WEIGHTS = {
  loss: 0.5,
  scatter: 0.2,
  shut: 1.5,
  plaque: 0.6,
  stent: 0.5,
  soft: 0.6,
  calcium: 0.4,
  hasCalcium: 0.5,
};

/** An error counts by its square up to `small`, and then only by its size. */
const limited = (error: number, small: number): number => clamp(error / small, -1, 1) || 0;

/** The three arrays start at the section's own row. A target that is not known gives no slope. */
export function fillSlopes(
  slopes: Float32Array,
  outputs: Float32Array,
  targets: Float32Array,
  seemingLoss: number,
  referenceMm: number,
  { verdict, sizes }: Emphasis,
): void {
  const [loss, bulk] = [targets[TARGET.loss], targets[TARGET.bulk]];
  if (Number.isNaN(loss)) return;
  const miss = (output: number, truth: number): number => probability(outputs[output]) - truth || 0;
  const isDiseased = bulk > 0 || loss > 0;
  const weight = isDiseased
    ? MILD_WEIGHT + (1 - MILD_WEIGHT) * clamp(4 * loss - 1, 0, 1)
    : 1 + ARTEFACT_WEIGHT * (clamp(2 * seemingLoss, 0, 1) * clamp(THIN_MM / referenceMm, 1, 1.7)) ** 2;
  const narrowed = clamp((loss - NARROWED[0]) / (NARROWED[1] - NARROWED[0]), 0, 1);
  slopes[OUTPUT.narrowed] = verdict * weight * miss(OUTPUT.narrowed, narrowed);
  const inWall = loss === 0 && bulk > 0.25 ? IN_WALL_WEIGHT : 1;
  slopes[OUTPUT.plaque] = sizes * inWall * WEIGHTS.plaque * miss(OUTPUT.plaque, clamp(4 * bulk, 0, 1));
  slopes[OUTPUT.stent] = sizes * WEIGHTS.stent * miss(OUTPUT.stent, targets[TARGET.isStent]);
  if (!isDiseased) return;

  slopes[OUTPUT.shut] = sizes * WEIGHTS.shut * miss(OUTPUT.shut, Number(loss > 0.995));
  // The narrowest place gives the grade, so it counts most.
  const share = sizes * (loss > 0 ? 0.4 + 2.5 * targets[TARGET.depth] ** 4 : 0.2);
  const error = lossFrom(outputs[OUTPUT.loss], seemingLoss) - loss;
  const scatter = USUAL_SCATTER * Math.exp(outputs[OUTPUT.scatter]);
  slopes[OUTPUT.loss] = WEIGHTS.loss * share * limited(error, 0.04);
  if (loss > 0) slopes[OUTPUT.scatter] = WEIGHTS.scatter * share * Math.max(-3, 1 - Math.abs(error) / scatter);
  if (!(bulk > 0)) return;
  const sizeSlope = (output: number, truth: number): number => sizes * limited(outputs[output] - truth, 0.15);
  slopes[OUTPUT.soft] = WEIGHTS.soft * sizeSlope(OUTPUT.soft, targets[TARGET.soft]);
  slopes[OUTPUT.calcium] = WEIGHTS.calcium * sizeSlope(OUTPUT.calcium, targets[TARGET.calcium]);
  slopes[OUTPUT.remodelling] = WEIGHTS.calcium * bulk * sizeSlope(OUTPUT.remodelling, targets[TARGET.remodelling] - 1);
  slopes[OUTPUT.hasCalcium] = sizes * WEIGHTS.hasCalcium * bulk * miss(OUTPUT.hasCalcium, targets[TARGET.hasCalcium]);
}
