export { directedDistances, skeletonShare } from './directed-scores';
export { largestDisagreement } from './largest-disagreement';
