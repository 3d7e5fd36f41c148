import { useEffect, useState } from 'react';
import { withinScope } from '../../core/comparison/scope';
import type { MaskPair } from '../../core/comparison/scope';
import { countAgreement } from '../../core/comparison/scores';
import type { Agreement, MaskScores } from '../../core/comparison/scores';
import type { Comparison } from '../../core/contract/comparison';
import { takingTurns } from '../../core/turns';
import { engine } from '../session/engine';
import { attempt } from '../session/notices';
import { openGrid } from '../views/view-state';
import type { LiveComparison } from './live-comparison';

/** What takes longer than a frame waits until the brush has rested for this long. */
export const REST_MS = 300;

/** `compute`, done once for each state of a comparison however many ask. */
function once<Value>(compute: (live: LiveComparison) => Value): (live: LiveComparison) => Value {
  const known = new WeakMap<LiveComparison, Value>();
  return (live) => {
    if (!known.has(live)) known.set(live, compute(live));
    return known.get(live) as Value;
  };
}

export const scoredPairOf = once(({ result, reference, request }): MaskPair =>
  withinScope({ grid: openGrid(), result, reference }, request.scope),
);

/** Counted in the window itself, so that the JSC changes in the same frame as the paint. */
export const countsOf = once((live): Agreement<number> => {
  const { result, reference } = scoredPairOf(live);
  return countAgreement(result, reference);
});

/** The last answer about these two segmentations, and whether they are still as they were then. */
interface Answer<Value> {
  value?: Value;
  isCurrent: boolean;
}

/** Makes a hook that asks the engine about a comparison once it has come to rest. */
export function askedAtRest<Value>(
  ask: (request: Comparison) => Promise<Value>,
): (live?: LiveComparison) => Answer<Value> {
  const askOnce = once(({ request }) => attempt(() => ask(request)));
  const inTurn = takingTurns();
  return function useAnswer(live) {
    const [answered, setAnswered] = useState<{ live: LiveComparison; value?: Value }>();
    useEffect(() => {
      if (!live) return undefined;
      let isWanted = true;
      // One at a time, and none that was overtaken while it waited, so that the engine never falls behind.
      const answer = async (): Promise<void> => {
        if (isWanted) setAnswered({ live, value: await askOnce(live) });
      };
      const timer = setTimeout(() => void inTurn(answer), REST_MS);
      return () => {
        isWanted = false;
        clearTimeout(timer);
      };
    }, [live]);
    const isSamePair = (['resultId', 'referenceId'] as const).every(
      (id) => answered?.live.request[id] === live?.request[id],
    );
    return { value: isSamePair ? answered?.value : undefined, isCurrent: answered?.live === live };
  };
}

export const useScores = askedAtRest<MaskScores>((request) => engine.scoreSegmentation(request));
