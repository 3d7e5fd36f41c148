/** Each pair of the grader's networks is fitted without one fold of the patients. */
import { basename } from 'node:path';
import FITTED from '../../../workers/cardiac/stenosis/grader.json';
import type { Grader } from '../../../workers/vessels/lumen/grading/grader';
import { foldOf as foldOfHeart, FOLDS } from '../tracking/cases';
import { CHESTS } from './subjects';
import type { Subject } from './subjects';

export const FOLD_COUNT = FOLDS.length;

/** A simulated heart goes by the number in its name. */
export function foldOf(source: string): number {
  const fold = Math.max(foldOfHeart(basename(source)), CHESTS.indexOf(basename(source)));
  return fold >= 0 ? fold : Number(basename(source).replaceAll(/\D/g, '')) % FOLD_COUNT;
}

/** The grader with only the networks that have seen no patient of this fold. */
export const withoutFold = <Fitted extends Pick<Grader, 'pairs'>>(grader: Fitted, fold: number): Fitted => ({
  ...grader,
  pairs: [grader.pairs[fold]],
});

export const leftOut = (subject: Subject, source: string): Subject => ({
  ...subject,
  grader: withoutFold(FITTED, foldOf(source)),
});
