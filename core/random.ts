import { randomLcg, randomNormal } from 'd3-random';

export interface Random {
  /** In [0, 1). */
  uniform: () => number;
  between: (low: number, high: number) => number;
  /** Mean 0, standard deviation 1. */
  normal: () => number;
}

export function seededRandom(seed: number): Random {
  // Scrambled, because a linear generator started from neighbouring seeds gives related streams.
  const scrambled = Math.imul(seed ^ (seed >>> 15) ^ 0x9e3779b9, 0x85ebca6b);
  const uniform = randomLcg((Math.imul(scrambled ^ (scrambled >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32);
  return {
    uniform,
    between: (low, high) => low + (high - low) * uniform(),
    normal: randomNormal.source(uniform)(),
  };
}
