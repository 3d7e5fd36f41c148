import { combineRuns } from './runs';
import type { Runs } from './runs';

export const intersection = (a: Runs, b: Runs): Runs => combineRuns(a, b, (inA, inB) => inA && inB);
export const union = (a: Runs, b: Runs): Runs => combineRuns(a, b, (inA, inB) => inA || inB);
export const without = (a: Runs, b: Runs): Runs => combineRuns(a, b, (inA, inB) => inA && !inB);
