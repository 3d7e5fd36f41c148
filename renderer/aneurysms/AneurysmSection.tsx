import { Button, Group, Stack, Text, UnstyledButton } from '@mantine/core';
import { useEffect, useRef } from 'react';
import type { ReactNode } from 'react';
import { moved } from '../../core/geometry/vec3';
import type { MeasuredSac } from '../../core/vessels/aneurysm';
import { useSession } from '../session/store';
import { CommandButton } from '../shell/CommandButton';
import { Figures } from '../shell/Figures';
import { Section } from '../shell/Section';
import { MEASURE_COLORS, moveNeck, sacsOf, showSac } from './aneurysm-state';

const NECK_STEP_MM = 0.25;

function Sac({ sac, name }: { sac: MeasuredSac; name: string }): ReactNode {
  const { id, neck } = sac;
  const group = useRef<HTMLDivElement>(null);
  const isActive = useSession((state) => state.activeId === id);
  useEffect(() => {
    if (isActive) group.current?.scrollIntoView({ block: 'nearest' });
  }, [isActive]);
  const slide = (mm: number): void => void moveNeck(id, { ...neck, centre: moved(neck.centre, neck.normal, mm) });
  return (
    <Stack ref={group} gap={6} role="group" aria-label={name}>
      <UnstyledButton
        className="choice"
        aria-current={isActive}
        px="xs"
        py={4}
        fz="sm"
        title="Show this aneurysm"
        onClick={() => showSac(sac)}
      >
        {name}
      </UnstyledButton>
      <Figures
        rows={[
          ['Volume', `${sac.volumeMm3.toFixed(sac.volumeMm3 < 100 ? 1 : 0)} mm³`],
          ['Largest diameter', `${sac.maxDiameterMm.toFixed(1)} mm`, MEASURE_COLORS.maxDiameter],
          ['Height', `${sac.heightMm.toFixed(1)} mm`, MEASURE_COLORS.height],
          ['Neck', `${sac.neckMm.toFixed(1)} mm`, MEASURE_COLORS.neck],
          ['Aspect ratio', sac.aspectRatio.toFixed(2)],
          ['Dome to neck', sac.domeToNeckRatio.toFixed(2)],
        ]}
      />
      <Group gap={4}>
        <Button variant="default" size="compact-xs" flex="auto" px={3} onClick={() => slide(NECK_STEP_MM)}>
          Neck to dome
        </Button>
        <Button variant="default" size="compact-xs" flex="auto" px={3} onClick={() => slide(-NECK_STEP_MM)}>
          Neck to vessel
        </Button>
        <Button variant="default" size="compact-xs" flex="auto" px={3} onClick={() => void moveNeck(id)}>
          Reset neck
        </Button>
      </Group>
    </Stack>
  );
}

export function AneurysmSection(): ReactNode {
  const work = useSession((state) => state.work);
  const masks = useSession((state) => state.masks);
  const sacs = sacsOf({ work, masks });
  return (
    <Section title="Aneurysms">
      <CommandButton id="aneurysm">Click in a sac</CommandButton>
      {sacs.map((sac) => (
        <Sac key={sac.id} sac={sac} name={work.segmentations.find(({ id }) => id === sac.id)?.name ?? ''} />
      ))}
      <Text size="xs" c="dimmed">
        {sacs.length > 0
          ? 'Check the neck. Drag its dot to move it, and the dot beyond the dome to tilt it.'
          : 'Parts the sac from its parent vessel and measures it.'}
      </Text>
    </Section>
  );
}
