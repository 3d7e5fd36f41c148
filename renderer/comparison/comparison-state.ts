import { create } from 'zustand';
import type { Scope } from '../../core/comparison/scope';
import type { PatientBox } from '../../core/geometry/box';
import type { Segmentation } from '../../core/work/segmentation';
import { useSession } from '../session/store';
import type { SessionState } from '../session/store';

/** Okabe and Ito's colours, which stay apart under every common kind of colour blindness. */
export const AGREEMENT_COLORS = { agreed: '#56b4e9', missed: '#f0e442', extra: '#d55e00' } as const;

export type Extent = 'whole' | 'box' | 'slices';

interface ComparisonState {
  /** Null stands for the newest import. */
  referenceId: string | null;
  extent: Extent;
  box: PatientBox | null;
  showsAgreement: boolean;
}

const FRESH: ComparisonState = { referenceId: null, extent: 'whole', box: null, showsAgreement: true };

export const useComparison = create<ComparisonState>(() => FRESH);

useSession.subscribe(({ study }, before) => {
  if (study !== before.study) useComparison.setState(FRESH);
});

export function referenceOf({ work }: SessionState, referenceId: string | null): Segmentation | undefined {
  const { segmentations } = work;
  return (
    segmentations.find(({ id }) => id === referenceId) ??
    segmentations.findLast(({ origin }) => origin.method === 'imported')
  );
}

/** The active segmentation, so that the score follows the brush. While the reference is active, the newest other. */
export function resultOf(session: SessionState, referenceId: string | null): Segmentation | undefined {
  const reference = referenceOf(session, referenceId);
  const others = session.work.segmentations.filter((segmentation) => segmentation !== reference);
  return (
    others.find(({ id }) => id === session.activeId) ?? others.findLast(({ id }) => !session.hiddenIds.includes(id))
  );
}

export function scopeOf({ extent, box }: Pick<ComparisonState, 'extent' | 'box'>): Scope {
  return { box: extent === 'box' && box ? box : undefined, referenceSlices: extent === 'slices' };
}
