import { Text } from '@mantine/core';
import { areaY, lineY, ruleX } from '@observablehq/plot';
import type { PlotOptions } from '@observablehq/plot';
import { useMemo } from 'react';
import type { ReactNode } from 'react';
import type { SegmentationSummary } from '../../core/vessels/segmentation';
import { PlotFigure } from '../shell/PlotFigure';

const BACKGROUND_COLOR = '#8ec5f5';

function plotOf(
  { histogram: { start, binWidth, counts }, components, threshold }: SegmentationSummary,
  color: string,
): PlotOptions {
  const x = counts.map((_, bin) => start + (bin + 0.5) * binWidth);
  const highest = Math.max(...counts, 10);
  return {
    height: 120,
    marginLeft: 32,
    marginRight: 10,
    marginTop: 6,
    marginBottom: 20,
    x: { domain: [start, start + counts.length * binWidth], ticks: 5, tickFormat: '~r', label: null },
    // Vessels are a few voxels in a hundred, and would not show on a linear scale.
    y: {
      type: 'log',
      domain: [1, 2 * highest],
      ticks: [1, 1e2, 1e4, 1e6].filter((count) => count <= highest),
      tickFormat: '~s',
      label: null,
    },
    marks: [
      areaY(counts, {
        x,
        y1: 1,
        y2: counts.map((count) => Math.max(1, count)),
        curve: 'step',
        fill: 'currentColor',
        fillOpacity: 0.35,
      }),
      ...components.map(({ counts: fitted, label }) =>
        lineY(fitted, {
          x,
          y: fitted.map((count) => Math.max(0.1, count)),
          clip: true,
          stroke: label === 'vessel' ? color : BACKGROUND_COLOR,
        }),
      ),
      ruleX([threshold], { strokeDasharray: '3 3', clip: true }),
    ],
  };
}

export function MixturePlot({ summary, color }: { summary: SegmentationSummary; color: string }): ReactNode {
  const options = useMemo(() => plotOf(summary, color), [summary, color]);
  return (
    <div>
      <PlotFigure label="Histogram with the fitted mixture" options={options} />
      <Text size="xs" c="dimmed">
        Histogram, fitted as <span style={{ color: BACKGROUND_COLOR }}>background</span> and{' '}
        <span style={{ color }}>vessel</span>
      </Text>
    </div>
  );
}
