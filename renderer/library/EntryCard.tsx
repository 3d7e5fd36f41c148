import { Group, Stack, Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import type { LibraryEntry } from '../../core/contract/library';
import { dateLabel, patientLabel } from '../../core/image/describe-series';
import { useHidesPatient } from '../session/privacy';
import { entryTitle } from './arrange';
import { openEntry } from './library-state';
import { Thumbnail } from './Thumbnail';

export function EntryCard({ entry, namesPatient = false }: { entry: LibraryEntry; namesPatient?: boolean }): ReactNode {
  const hidesPatient = useHidesPatient();
  const { id, volume, isMissing } = entry;
  const title = entryTitle(entry, hidesPatient);
  // A lone picture may be a screen capture, with the patient's name among its pixels.
  const showsPicture = !hidesPatient || volume.size[2] > 1;
  return (
    <UnstyledButton className="choice" p={4} title={title} onClick={() => void openEntry(entry)}>
      <Group wrap="nowrap" gap="xs">
        {showsPicture ? <Thumbnail id={id} /> : <div className="thumbnail" />}
        <Stack gap={0} miw={0}>
          <Text size="sm" truncate c={isMissing ? 'dimmed' : undefined}>
            {title}
          </Text>
          {namesPatient && !hidesPatient && (
            <Text size="xs" truncate>
              {[patientLabel(volume), dateLabel(volume.studyDate)].filter(Boolean).join(' · ')}
            </Text>
          )}
          <Text size="xs" truncate c={isMissing ? 'yellow' : 'dimmed'}>
            {isMissing ? 'Moved or deleted' : `${volume.modality} ${volume.size.join('×')}`}
          </Text>
        </Stack>
      </Group>
    </UnstyledButton>
  );
}
