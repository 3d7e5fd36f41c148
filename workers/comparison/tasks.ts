export { directedScores, outlined } from './directed-scores';
export { largestDisagreement } from './largest-disagreement';
