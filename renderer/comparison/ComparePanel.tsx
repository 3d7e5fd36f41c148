import type { ReactNode } from 'react';
import { useComparison } from './comparison-state';
import { useLiveComparisons } from './live-comparison';
import { MethodsSection } from './MethodsSection';
import { PairSection } from './PairSection';
import { ScoreSection } from './ScoreSection';
import { SliceSection } from './SliceSection';

function Findings(): ReactNode {
  const live = useLiveComparisons((state) => state.chosen);
  return (
    live && (
      <>
        <ScoreSection />
        <SliceSection key={live.request.referenceId} live={live} />
        <MethodsSection />
      </>
    )
  );
}

export function ComparePanel(): ReactNode {
  return (
    <>
      <PairSection />
      <Findings />
    </>
  );
}

/** Once the user has chosen a reference, its JSC stays in sight while they edit. */
export function ScoreWhileEditing(): ReactNode {
  return useComparison(({ referenceId }) => referenceId !== null) && <ScoreSection isBrief />;
}
