/** A perceptron with one hidden layer of rectifiers, which gives log odds. */
export interface Perceptron {
  /** For each hidden unit, a weight for each feature and then its bias. */
  hidden: number[][];
  /** A weight for each hidden unit, and then the bias. */
  output: number[];
}

/**
 * Whether a section is a coronary artery's, whether blood flows through a join, whether a join to the aorta is an
 * ostium, and whether a section is an artery's given the whole route to it. The network finds the centrelines.
 */
export type ScoringModel = Record<'section' | 'join' | 'ostium' | 'route', Perceptron> & { network: number[][] };

export function logOdds({ hidden, output }: Perceptron, features: ArrayLike<number>): number {
  let sum = output[hidden.length];
  for (let unit = 0; unit < hidden.length; unit++) {
    const weights = hidden[unit];
    let activation = weights[features.length];
    for (let n = 0; n < features.length; n++) activation += weights[n] * features[n];
    if (activation > 0) sum += output[unit] * activation;
  }
  return sum;
}
