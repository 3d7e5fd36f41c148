import { Group, Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';

interface SectionProps {
  title: string;
  /** Small controls beside the title. */
  actions?: ReactNode;
  children?: ReactNode;
}

/** One titled part of a side panel. */
export function Section({ title, actions, children }: SectionProps): ReactNode {
  return (
    <Stack component="section" aria-label={title} gap="xs" className="section">
      <Group justify="space-between" wrap="nowrap" mih={22}>
        <Title order={2} className="section-title">
          {title}
        </Title>
        <Group gap={2} wrap="nowrap">
          {actions}
        </Group>
      </Group>
      {children}
    </Stack>
  );
}
