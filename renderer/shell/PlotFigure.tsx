import { useElementSize } from '@mantine/hooks';
import { plot } from '@observablehq/plot';
import type { Plot, PlotOptions } from '@observablehq/plot';
import { useEffect, useRef } from 'react';
import type { PointerEvent, ReactNode } from 'react';

interface PlotFigureProps {
  /** What a screen reader calls it. */
  label: string;
  /** Memoise it: a new object draws the plot again. It is as wide as its parent, and with no `height` as high. */
  options: PlotOptions;
  /** A press or a drag, in the units of the axes. */
  onPick?: (x: number, y: number, phase: 'press' | 'move' | 'release') => void;
}

export function PlotFigure({ label, options, onPick }: PlotFigureProps): ReactNode {
  const { ref, width, height } = useElementSize<HTMLDivElement>();
  const holder = useRef<HTMLDivElement>(null);
  const drawn = useRef<Plot>(undefined);

  useEffect(() => {
    if (width === 0 || height === 0) return undefined;
    const figure = plot({ style: { fontFamily: 'inherit', overflow: 'visible' }, ...options, width, height });
    drawn.current = figure;
    holder.current?.append(figure);
    return () => figure.remove();
  }, [options, width, height]);

  const pick = (event: PointerEvent<HTMLDivElement>, phase: 'press' | 'move' | 'release'): void => {
    if (phase === 'press' && event.button === 0) event.currentTarget.setPointerCapture(event.pointerId);
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const valueAt = (axis: 'x' | 'y', pixels: number): number => Number(drawn.current?.scale(axis)?.invert?.(pixels));
    onPick?.(valueAt('x', event.clientX - left), valueAt('y', event.clientY - top), phase);
  };

  return (
    <div
      ref={ref}
      role="img"
      aria-label={label}
      className="plot"
      style={{ height: options.height ?? '100%', cursor: onPick && 'crosshair' }}
      onPointerDown={(event) => pick(event, 'press')}
      onPointerMove={(event) => pick(event, 'move')}
      onPointerUp={(event) => pick(event, 'release')}
    >
      <div ref={holder} />
    </div>
  );
}
