import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { CommandButton } from '../shell/CommandButton';
import { Recent } from './Recent';

export function LibraryWelcome(): ReactNode {
  return (
    <>
      <Recent columns={2} rows={2} />
      <Group justify="center">
        <CommandButton id="library" size="sm" />
      </Group>
    </>
  );
}
