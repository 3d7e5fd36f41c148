import { useElementSize } from '@mantine/hooks';
import { plot } from '@observablehq/plot';
import type { Plot, PlotOptions } from '@observablehq/plot';
import { useEffect, useRef } from 'react';
import type { ReactNode } from 'react';
import { followLeftButton, type Phase } from './left-drag';

interface PlotFigureProps {
  /** What a screen reader calls it. */
  label: string;
  /** Memoise it: a new object draws the plot again. It is as wide as its parent, and with no `height` as high. */
  options: PlotOptions;
  /** A press or a drag, in the units of the axes. */
  onPick?: (x: number, y: number, phase: Phase) => void;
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

  const pick = (x: number, y: number, phase: Phase): void => {
    const valueAt = (axis: 'x' | 'y', pixels: number): number => Number(drawn.current?.scale(axis)?.invert?.(pixels));
    onPick?.(valueAt('x', x), valueAt('y', y), phase);
  };

  return (
    <div
      ref={ref}
      role="img"
      aria-label={label}
      className="plot"
      style={{ height: options.height ?? '100%', cursor: onPick && 'crosshair' }}
      {...followLeftButton(pick)}
    >
      <div ref={holder} />
    </div>
  );
}
