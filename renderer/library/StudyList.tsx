import { Button, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import { useMemo, useState } from 'react';
import type { ReactNode } from 'react';
import { useHidesPatient } from '../session/privacy';
import { arrange, matches } from './arrange';
import { EntryCard } from './EntryCard';
import { useLibrary } from './library-state';

/** Thousands of cards at once would stall the window. */
const CARDS_AT_ONCE = 120;

export function StudyList({ search }: { search: string }): ReactNode {
  const entries = useLibrary((state) => state.entries);
  const hidesPatient = useHidesPatient();
  const [limit, setLimit] = useState(CARDS_AT_ONCE);
  const studies = useMemo(
    () =>
      arrange(
        entries.filter((entry) => matches(entry, search, hidesPatient)),
        hidesPatient,
      ),
    [entries, search, hidesPatient],
  );
  const all = studies.flatMap((study) => study.entries);
  const shown = new Set(all.slice(0, limit));
  if (all.length === 0) {
    return (
      <Text size="sm" c="dimmed" ta="center" py="xl">
        {entries.length > 0
          ? 'No study matches the search.'
          : 'Add a folder to list the scans in it and in its subfolders. Nothing is copied or changed.'}
      </Text>
    );
  }
  return (
    <>
      {studies
        .filter((study) => shown.has(study.entries[0]))
        .map(({ key, patient, title, entries: own }) => (
          <Stack key={key} gap={4}>
            {patient && (
              <Title order={3} size="h6" mt="xs">
                {patient}
              </Title>
            )}
            {title && (
              <Text size="xs" c="dimmed">
                {title}
              </Text>
            )}
            <SimpleGrid cols={3} spacing="xs">
              {own
                .filter((entry) => shown.has(entry))
                .map((entry) => (
                  <EntryCard key={entry.id} entry={entry} />
                ))}
            </SimpleGrid>
          </Stack>
        ))}
      {all.length > limit && (
        <Button variant="default" flex="none" onClick={() => setLimit(limit + CARDS_AT_ONCE)}>
          Show more ({all.length - limit} left)
        </Button>
      )}
    </>
  );
}
