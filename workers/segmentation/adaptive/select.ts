import { quantile } from '../../../core/statistics';
import type { Background } from './background';
import { alignment, chainsOf } from './chains';
import type { Chain } from './chains';
import { distanceBetween } from './graph';
import type { RidgeGraph } from './graph';
import type { Ridges } from './ridges';

export interface SelectionOrder extends RidgeGraph {
  background: Background;
  finestSigmaMm: number;
  sensitivity: number;
}

export interface Selection {
  /** The rows of the ridges that are vessel. */
  accepted: Int32Array;
  sweeps: number;
  /** In a CT, whatever is brighter than this is bone or calcium. */
  boneLevel: number;
}

/** The evidence that makes a chain vessel by itself, and the most of it that the prior can stand in for. */
const EVIDENCE_NEEDED = 12;
const PRIOR_SHARE = 0.75;
/** From one end of the sensitivity to the other, every demand changes by this factor. */
const SENSITIVITY_RANGE = 9;
/** Only a thin vessel may be much dimmer than blood: the least share of blood's contrast at each scale. */
const LEAST_CONTRAST = [0.07, 0.17, 0.35];
/** A junction or a sac is no line. It joins a vessel that it touches, if it is bright enough. */
const JOINING = { touchSigmas: 2, significance: 4, isolation: 0.25, shareOfBlood: 0.2, shareOfParent: 0.3, steps: 2 };
/** As bright as this share of blood, a ridge passes the label on as a chain does. */
const SURELY_BLOOD = 0.6;
const BONE_OVER_BLOOD = 1.45;

/** The contrast of a full lumen, from the chains that need no help. */
function bloodContrast(ridges: Ridges, chains: Chain[], hounsfield: boolean): number {
  const strongest = chains.reduce((most, { evidence }) => Math.max(most, evidence), 0);
  const sure = chains.filter(
    ({ evidence }) => evidence >= Math.max(strongest / 4, Math.min(strongest, EVIDENCE_NEEDED)),
  );
  const contrasts = sure.flatMap(({ members }) => members.map((n) => ridges.contrast[n]));
  return quantile(contrasts, hounsfield ? 0.85 : 0.95);
}

export function selectRidges(order: SelectionOrder): Selection {
  const { ridges, links, background, finestSigmaMm, sensitivity } = order;
  const { contrast, significance, isolation, sigmaMm, length } = ridges;
  const { starts, others } = links;
  const demand = SENSITIVITY_RANGE ** (0.5 - sensitivity);
  const blood = bloodContrast(
    ridges,
    chainsOf(order, () => true),
    background.hounsfield,
  );
  const bone = background.hounsfield ? BONE_OVER_BLOOD * blood : Infinity;
  const leastContrast = (n: number): number =>
    Math.sqrt(demand) *
    blood *
    LEAST_CONTRAST[Math.min(LEAST_CONTRAST.length - 1, Math.round(Math.log2(sigmaMm[n] / finestSigmaMm)))];
  const chains = chainsOf(order, (n) => contrast[n] >= leastContrast(n) && contrast[n] < bone);
  const chainOf = new Array<Chain | undefined>(length);
  for (const chain of chains) for (const n of chain.members) chainOf[n] = chain;

  const joins = (i: number, j: number): boolean =>
    distanceBetween(ridges, i, j) <= JOINING.touchSigmas * (sigmaMm[i] + sigmaMm[j]) &&
    significance[i] >= JOINING.significance &&
    (isolation[i] >= JOINING.isolation || contrast[i] >= SURELY_BLOOD * blood) &&
    sigmaMm[i] <= 4.5 * sigmaMm[j] &&
    contrast[i] < bone &&
    contrast[j] >= 0.7 * contrast[i] * Math.min(1, sigmaMm[i] / sigmaMm[j] / 4) &&
    contrast[i] >= Math.sqrt(demand) * Math.max(JOINING.shareOfBlood * blood, JOINING.shareOfParent * contrast[j]);

  // 0 for background; else one more than the number of joinings that may still follow.
  const labels = new Uint8Array(length);
  const FULL = JOINING.steps + 1;
  let changed = chains.filter(({ evidence }) => evidence >= demand * EVIDENCE_NEEDED).flatMap(({ members }) => members);
  for (const n of changed) labels[n] = FULL;
  let sweeps = 0;
  for (; changed.length > 0; sweeps++) {
    const next: number[] = [];
    const raise = (n: number, label: number): void => {
      if (label <= labels[n]) return;
      labels[n] = label;
      next.push(n);
    };
    for (const j of changed) {
      for (let link = starts[j]; link < starts[j + 1]; link++) {
        const i = others[link];
        if (labels[i] === FULL) continue;
        const chain = chainOf[i];
        const needed = demand * EVIDENCE_NEEDED * (1 - PRIOR_SHARE * alignment(ridges, i, j));
        if (chain && chain.evidence >= needed) for (const n of chain.members) raise(n, FULL);
        else if (joins(i, j))
          raise(i, contrast[i] >= SURELY_BLOOD * blood && !background.hounsfield ? FULL : labels[j] - 1);
      }
    }
    changed = next;
  }
  const accepted = Int32Array.from({ length }, (_, n) => n).filter((n) => labels[n] > 0);
  return { accepted, sweeps, boneLevel: background.tissueLevel + bone };
}
