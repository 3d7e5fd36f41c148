import { ActionIcon, Group, Text, UnstyledButton } from '@mantine/core';
import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Measurement } from '../../core/work/measurement';
import { engine } from '../session/engine';
import { attempt } from '../session/notices';
import { useSession } from '../session/store';
import { commandOf } from '../shell/registry';
import { Section } from '../shell/Section';
import { sliceDirections } from '../views/orientation';
import { SLICE_IDS } from '../views/view';
import { changeCamera, jumpTo, useViews } from '../views/view-state';
import { isParallel } from './measuring-layer';
import { currentFigures } from './measuring-state';

function goTo(measurement: Measurement): void {
  const { view, right, down, points } = measurement;
  if (!isParallel(measurement, useViews.getState().cameras[view])) {
    const directions = sliceDirections(view, right, down);
    for (const id of SLICE_IDS) changeCamera(id, { ...directions[id], centre: points[0] });
  }
  jumpTo(points[0]);
}

function Row({ measurement, number }: { measurement: Measurement; number: number }): ReactNode {
  const { id, kind } = measurement;
  const { name, icon: Icon } = commandOf(kind);
  const [figure, ...details] = currentFigures(measurement);
  return (
    <Group gap={4} wrap="nowrap">
      <UnstyledButton
        className="choice"
        flex={1}
        px="xs"
        py={4}
        title={`Go to this ${kind}`}
        onClick={() => goTo(measurement)}
      >
        <Group gap="xs" wrap="nowrap">
          {Icon && <Icon size={15} role="img" aria-label={name} />}
          <div>
            <Text size="sm">{figure}</Text>
            <Text size="xs" c="dimmed">
              {details.join(' · ')}
            </Text>
          </div>
        </Group>
      </UnstyledButton>
      <ActionIcon
        variant="subtle"
        color="gray"
        aria-label={`Delete measurement ${number}`}
        onClick={() => void attempt(() => engine.removeMeasurement({ id }))}
      >
        <Trash2 size={15} />
      </ActionIcon>
    </Group>
  );
}

export function MeasurementsSection(): ReactNode {
  const measurements = useSession((state) => state.work.measurements);
  if (measurements.length === 0) return null;
  return (
    <Section title="Measurements">
      {measurements.map((measurement, n) => (
        <Row key={measurement.id} measurement={measurement} number={n + 1} />
      ))}
    </Section>
  );
}
