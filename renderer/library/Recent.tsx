import { Button, Group, SimpleGrid, Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { desktop } from '../session/desktop';
import { EntryCard } from './EntryCard';
import { updateLibrary, useLibrary } from './library-state';

export function Recent({ columns, rows }: { columns: number; rows: number }): ReactNode {
  const recent = useLibrary((state) => state.recent);
  if (recent.length === 0) return null;
  return (
    <Stack component="section" aria-label="Recent" gap={4}>
      <Group justify="space-between">
        <Title order={3} size="h6">
          Recent
        </Title>
        <Button
          size="compact-xs"
          variant="subtle"
          color="gray"
          onClick={() => void updateLibrary(() => desktop.forgetRecent())}
        >
          Clear
        </Button>
      </Group>
      <SimpleGrid cols={columns} spacing="xs">
        {recent.slice(0, columns * rows).map((entry) => (
          <EntryCard key={entry.id} entry={entry} namesPatient />
        ))}
      </SimpleGrid>
    </Stack>
  );
}
