import { chainsOf, EVIDENCE_NEEDED, evidenceOfChain } from './chains';
import type { RidgeGraph } from './graph';

/**
 * Which chains to learn from, as a share of the strongest one's evidence, and the quantile of their contrast.
 * Ridges of bone make short, bright chains, so a CT is read more warily.
 */
const READING = { ct: { share: 1 / 3, quantile: 0.75 }, other: { share: 1 / 10, quantile: 0.9 } };

const LEAST_ISOLATION = 0.75;
const BRIGHTEST_BLOOD_HU = 750;

/** The contrast of a full lumen: a high quantile, by volume, over the chains that are surely vessels. */
export function bloodContrast(graph: RidgeGraph, hounsfield: boolean): number {
  const { contrast, sigmaMm, isolation } = graph.ridges;
  const { share, quantile } = hounsfield ? READING.ct : READING.other;
  const chains = chainsOf(graph, (n) => !hounsfield || contrast[n] < BRIGHTEST_BLOOD_HU);
  const evidence = chains.map((members) => evidenceOfChain(graph.ridges, members, () => 1));
  const strongest = evidence.reduce((most, value) => Math.max(most, value), 0);
  const least = Math.max(share * strongest, Math.min(strongest, EVIDENCE_NEEDED));
  const sure = chains
    .filter((_, chain) => evidence[chain] >= least)
    .flat()
    .filter((n) => isolation[n] >= LEAST_ISOLATION)
    .sort((a, b) => contrast[a] - contrast[b]);
  let left = quantile * sure.reduce((sum, n) => sum + sigmaMm[n] ** 2, 0);
  const typical = sure.find((n) => (left -= sigmaMm[n] ** 2) <= 0);
  return typical === undefined ? Infinity : contrast[typical];
}
