import type { JobContext } from '../../core/job';
import { cohortHeart, plantedHeart, sampleHeart } from './heart/heart';
import type { Phantom, PhantomOptions } from './phantom';

type MakePhantom = (options: PhantomOptions, context: JobContext) => Promise<Phantom>;

export const PHANTOM_KINDS: Record<string, MakePhantom> = {
  heart: sampleHeart,
  'cohort-heart': cohortHeart,
  'planted-heart': plantedHeart,
};
