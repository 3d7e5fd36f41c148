import { SEGMENTATION_DEFAULTS } from '../../../core/vessels/segmentation-choices';
import { clamp } from '../../../core/statistics';
import { orientationSimilarity } from '../prior';
import { distanceBetween } from './graph';
import type { RidgeGraph } from './graph';
import type { Ridges } from './ridges';

/** Ridges that follow one another along their own direction. */
export interface Chain {
  members: number[];
  /** How much its ridges together look like a vessel rather than noise or texture. */
  evidence: number;
}

/** A ridge counts not at all at the first isolation, and fully at the second. */
const ISOLATION = { none: 0.5, full: 0.9 };
/** What a ridge of noise typically reaches. */
const CHANCE_SIGNIFICANCE = 2.2;
const LEAST_ALIGNMENT = 0.55;
/** Along one vessel, neighbours differ in contrast by less than this factor. */
const MOST_CONTRAST_RATIO = 2.5;

/** h₁(i, j): how well the step from ridge i to ridge j follows the direction at i. */
export function alignment(ridges: Ridges, i: number, j: number): number {
  const { x, y, z, wx, wy, wz } = ridges;
  const along = (x[j] - x[i]) * wx[i] + (y[j] - y[i]) * wy[i] + (z[j] - z[i]) * wz[i];
  return orientationSimilarity(along / distanceBetween(ridges, i, j), SEGMENTATION_DEFAULTS.sigmaH);
}

/** The logarithm keeps one very bright speck from counting as much as a long line. */
function evidenceOf({ significance, isolation }: Ridges, n: number): number {
  const clean = clamp((isolation[n] - ISOLATION.none) / (ISOLATION.full - ISOLATION.none), 0, 1);
  return clean * Math.log(significance[n] / CHANCE_SIGNIFICANCE);
}

export function chainsOf({ ridges, links: { starts, others } }: RidgeGraph, eligible: (n: number) => boolean): Chain[] {
  const free = Uint8Array.from({ length: ridges.length }, (_, n) =>
    Number(ridges.isolation[n] > ISOLATION.none && eligible(n)),
  );
  const chains: Chain[] = [];
  for (let first = free.indexOf(1); first >= 0; first = free.indexOf(1, first)) {
    const chain: Chain = { members: [first], evidence: 0 };
    free[first] = 0;
    for (const i of chain.members) {
      chain.evidence += evidenceOf(ridges, i);
      for (let link = starts[i]; link < starts[i + 1]; link++) {
        const j = others[link];
        const ratio = ridges.contrast[i] / ridges.contrast[j];
        if (!free[j] || Math.max(ratio, 1 / ratio) > MOST_CONTRAST_RATIO) continue;
        if (alignment(ridges, i, j) * alignment(ridges, j, i) < LEAST_ALIGNMENT) continue;
        free[j] = 0;
        chain.members.push(j);
      }
    }
    chains.push(chain);
  }
  return chains;
}
