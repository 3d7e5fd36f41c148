import type { DOMAttributes, PointerEvent } from 'react';

export type Phase = 'press' | 'move' | 'release';

/** Props by which an element follows the left button from press to release, in pixels from its own corner. */
export function followLeftButton(onDrag: (x: number, y: number, phase: Phase) => void): DOMAttributes<HTMLElement> {
  const report =
    (phase: Phase) =>
    ({ currentTarget, button, pointerId, clientX, clientY }: PointerEvent<HTMLElement>): void => {
      if (phase === 'press' && button === 0) currentTarget.setPointerCapture(pointerId);
      if (!currentTarget.hasPointerCapture(pointerId)) return;
      const { left, top } = currentTarget.getBoundingClientRect();
      onDrag(clientX - left, clientY - top, phase);
    };
  return { onPointerDown: report('press'), onPointerMove: report('move'), onPointerUp: report('release') };
}
