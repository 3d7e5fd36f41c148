import { Group, SimpleGrid, Stack, Text, ThemeIcon, Title, UnstyledButton } from '@mantine/core';
import { Brain, HeartPulse } from 'lucide-react';
import type { ReactNode } from 'react';
import { openSample } from '../session/opening';
import { CommandButton } from './CommandButton';
import { Contained } from './Contained';
import { registry } from './registry';

const SAMPLES = [
  { kind: 'heart', icon: HeartPulse, name: 'Sample heart CT', invitation: 'Track and grade its coronary arteries.' },
  { kind: 'brain', icon: Brain, name: 'Sample brain angiogram', invitation: 'Segment its vessels with one button.' },
] as const;

export function Welcome(): ReactNode {
  return (
    <div className="welcome">
      <Stack w={760} m="auto" py="xl">
        <Stack className="drop-target" align="center" gap="xs">
          <Title order={1} size="h3" fw={500}>
            Open a scan
          </Title>
          <Text c="dimmed" size="sm">
            Drop a DICOM folder here, or a NIfTI, NRRD or MetaImage file.
          </Text>
          <Group mt="sm" gap="sm">
            <CommandButton id="open-folder" variant="filled" size="sm" />
            <CommandButton id="open-file" size="sm" />
          </Group>
        </Stack>
        <SimpleGrid cols={2}>
          {SAMPLES.map(({ kind, icon: Icon, name, invitation }) => (
            <UnstyledButton key={kind} className="choice" p="md" onClick={() => void openSample(kind)}>
              <Group wrap="nowrap">
                <ThemeIcon variant="light" size={42}>
                  <Icon size={24} strokeWidth={1.5} />
                </ThemeIcon>
                <div>
                  <Text size="sm" fw={500}>
                    {name}
                  </Text>
                  <Text size="xs" c="dimmed">
                    {invitation}
                  </Text>
                </div>
              </Group>
            </UnstyledButton>
          ))}
        </SimpleGrid>
        {registry.features.map(({ Welcome: Part }, n) => (
          <Contained key={n}>{Part && <Part />}</Contained>
        ))}
        <Text size="xs" c="dimmed" ta="center">
          For research. Not a certified medical device. Scans never leave this computer.
        </Text>
      </Stack>
    </div>
  );
}
