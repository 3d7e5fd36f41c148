/** What the fitted networks make of each section of an artery. bench/validation/stenosis/fit.ts fits them. */
import { clamp, probability } from '../../../../core/statistics';
import { FEATURE_COUNT, SEEMING_LOSS } from './features';
import type { Clues } from './legibility';
import { OUTPUT_COUNT, outputsOf } from './network';

/** Its weights are `scale` times the 16-bit integers that `base64` holds. */
export interface PackedMatrix {
  scale: number;
  base64: string;
}

/** One network says whether a narrowing is true, and the other how large it and its plaque are. */
export type Pair = Record<'judge' | 'measurer', PackedMatrix[]>;

export interface Grader {
  /** Of each feature, over all that was fitted on. */
  means: number[];
  spreads: number[];
  /** Each was fitted without one fold of the patients. Their outputs are averaged. */
  pairs: Pair[];
  /** What makes the stated deviation hold for patients that a network has not seen. */
  widening: number;
  hazards: Clues;
}

/** The columns of a network's output. Chances are given as log odds, and the scatter as a logarithm. */
export const OUTPUT = {
  narrowed: 0,
  loss: 1,
  scatter: 2,
  shut: 3,
  plaque: 4,
  soft: 5,
  calcium: 6,
  hasCalcium: 7,
  remodelling: 8,
  stent: 9,
};

export interface Estimate {
  /** The chances that the lumen is truly narrowed, and that it is shut. */
  narrowed: number;
  shut: number;
  /** If it is narrowed: the share of the diameter that is lost, and its standard deviation. */
  loss: number;
  deviation: number;
  /** The chances that there is plaque, that any part of that plaque is calcium, and that there is a stent. */
  plaque: number;
  hasCalcium: number;
  stent: number;
  /** If there is plaque: the areas of calcium and of all else in the wall, as shares of the reference's. */
  calcium: number;
  soft: number;
  remodelling: number;
}

/** No feature counts for more than this many times its spread, so a strange scan cannot throw the network far. */
const MOST_SPREADS = 6;
/** The usual scatter, from which the output's logarithm is taken. */
export const USUAL_SCATTER = 0.08;

/** The network corrects the loss that the model's fit shows. */
export const lossFrom = (output: number, seemingLoss: number): number => 0.1 * output + 0.8 * Math.max(0, seemingLoss);

export function standardized(
  features: Float32Array,
  { means, spreads }: Pick<Grader, 'means' | 'spreads'>,
): Float32Array {
  const values = new Float32Array(features.length);
  for (let row = 0; row < values.length; row += FEATURE_COUNT)
    for (let n = 0; n < FEATURE_COUNT; n++)
      values[row + n] = clamp((features[row + n] - means[n]) / spreads[n] || 0, -MOST_SPREADS, MOST_SPREADS);
  return values;
}

const unpackedNetworks = new WeakMap<PackedMatrix[], Float32Array[]>();

function unpacked(network: PackedMatrix[]): Float32Array[] {
  const matrices =
    unpackedNetworks.get(network) ??
    network.map(({ scale, base64 }) =>
      new Float32Array(new Int16Array(new Uint8Array(Buffer.from(base64, 'base64')).buffer)).map(
        (whole) => whole * scale,
      ),
    );
  unpackedNetworks.set(network, matrices);
  return matrices;
}

export function estimatesOf(features: Float32Array, grader: Omit<Grader, 'hazards'>): Estimate[] {
  const inputs = standardized(features, grader);
  const [verdicts, outputs] = (['judge', 'measurer'] as const).map((role) =>
    outputsOf(
      grader.pairs.map((pair) => unpacked(pair[role])),
      inputs,
    ),
  );
  return Array.from({ length: features.length / FEATURE_COUNT }, (_, n) => {
    const row = n * OUTPUT_COUNT;
    return {
      narrowed: probability(verdicts[row + OUTPUT.narrowed]),
      shut: probability(outputs[row + OUTPUT.shut]),
      loss: clamp(lossFrom(outputs[row + OUTPUT.loss], features[n * FEATURE_COUNT + SEEMING_LOSS]), 0, 0.97),
      deviation: grader.widening * USUAL_SCATTER * Math.exp(outputs[row + OUTPUT.scatter]),
      plaque: probability(outputs[row + OUTPUT.plaque]),
      hasCalcium: probability(outputs[row + OUTPUT.hasCalcium]),
      stent: probability(outputs[row + OUTPUT.stent]),
      calcium: Math.max(0, outputs[row + OUTPUT.calcium]),
      soft: Math.max(0, outputs[row + OUTPUT.soft]),
      remodelling: 1 + outputs[row + OUTPUT.remodelling],
    };
  });
}
