import { Checkbox, Group, SegmentedControl, Slider } from '@mantine/core';
import type { ReactNode } from 'react';
import { MAX_BRUSH_DIAMETER_MM } from '../../core/editing/operations';
import { useShell } from '../shell/shell-state';
import { useViews } from '../views/view-state';
import { MIN_BRUSH_DIAMETER_MM } from './brush';
import { useEditing } from './edit-state';
import { NumberField } from '../shell/NumberField';

const MAX_REACH_MM = 500;

function BrushOptions(): ReactNode {
  const { diameterMm, isSpherical } = useEditing();
  const resize = (mm: number): void => useEditing.setState({ diameterMm: mm });
  return (
    <Group gap="xs" wrap="nowrap">
      <SegmentedControl
        aria-label="Brush shape"
        data={['Round', 'Sphere']}
        value={isSpherical ? 'Sphere' : 'Round'}
        onChange={(shape) => useEditing.setState({ isSpherical: shape === 'Sphere' })}
      />
      <Slider
        flex={1}
        thumbLabel="Brush size"
        label={null}
        min={0.5}
        max={20}
        step={0.5}
        value={diameterMm}
        onChange={resize}
      />
      <NumberField
        aria-label="Brush diameter"
        w={68}
        suffix=" mm"
        min={MIN_BRUSH_DIAMETER_MM}
        max={MAX_BRUSH_DIAMETER_MM}
        value={diameterMm}
        onChange={resize}
      />
    </Group>
  );
}

function RegionOptions(): ReactNode {
  const { tolerancePercent, reachMm, range } = useEditing();
  return (
    <Group grow gap="xs">
      <NumberField
        label="Tolerance"
        suffix="% of window"
        min={0}
        max={100}
        disabled={range !== null}
        value={tolerancePercent}
        onChange={(percent) => useEditing.setState({ tolerancePercent: percent })}
      />
      <NumberField
        label="Reach"
        suffix=" mm"
        min={1}
        max={MAX_REACH_MM}
        value={reachMm}
        onChange={(mm) => useEditing.setState({ reachMm: mm })}
      />
    </Group>
  );
}

function ScissorsOptions(): ReactNode {
  const remove = useEditing((state) => state.scissorsRemove);
  const data = [
    { value: 'inside', label: 'Remove inside' },
    { value: 'outside', label: 'Keep inside' },
  ] as const;
  return (
    <SegmentedControl
      aria-label="What the scissors do"
      data={[...data]}
      value={remove}
      onChange={(scissorsRemove) => useEditing.setState({ scissorsRemove })}
    />
  );
}

/** Vessels are bright: from the middle of the grey window up to well above all that was sampled. */
function brightRange(): [number, number] {
  const { window, intensities } = useViews.getState();
  const highest = Math.max(window.high, intensities.sample.at(-1) ?? 0);
  const round = (value: number): number => Number(value.toPrecision(2));
  return [round((window.low + window.high) / 2), round(2 * highest - window.low)];
}

function RangeOptions(): ReactNode {
  const range = useEditing((state) => state.range);
  return (
    <Group gap="xs" wrap="nowrap" mih={30}>
      <Checkbox
        flex="none"
        label={range ? 'Only values' : 'Only an intensity range'}
        checked={range !== null}
        onChange={() => useEditing.setState({ range: range ? null : brightRange() })}
      />
      {range && (
        <>
          <NumberField
            aria-label="Lowest value"
            decimalScale={6}
            value={range[0]}
            onChange={(low) => useEditing.setState({ range: [low, range[1]] })}
          />
          –
          <NumberField
            aria-label="Highest value"
            decimalScale={6}
            error={range[1] < range[0]}
            value={range[1]}
            onChange={(high) => useEditing.setState({ range: [range[0], high] })}
          />
        </>
      )}
    </Group>
  );
}

/** The settings of the tool in use. */
export function ToolOptions(): ReactNode {
  const toolId = useShell((state) => state.toolId);
  return (
    <>
      {(toolId === 'brush' || toolId === 'eraser') && <BrushOptions />}
      {toolId === 'grow-region' && <RegionOptions />}
      {toolId === 'scissors' && <ScissorsOptions />}
      {['brush', 'eraser', 'polygon', 'freehand', 'grow-region'].includes(toolId) && <RangeOptions />}
    </>
  );
}
