import type { ReactNode } from 'react';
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
        <ScoreSection live={live} />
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
