import { ActionIcon, Group, Text, Tooltip } from '@mantine/core';
import { Folder, RefreshCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { desktop } from '../session/desktop';
import { useHidesPatient } from '../session/privacy';
import { updateLibrary, useLibrary } from './library-state';

const ACTIONS = [
  { name: 'Scan again', icon: RefreshCw, run: desktop.rescanLibraryFolder },
  { name: 'Remove from the library (the files stay)', icon: X, run: desktop.removeLibraryFolder },
];

export function Folders({ isScanning }: { isScanning: boolean }): ReactNode {
  const folders = useLibrary((state) => state.folders);
  const hidesPatient = useHidesPatient();
  return folders.map(({ id, name, isMissing }, n) => (
    <Group key={id} gap={4} wrap="nowrap" className="library-folder">
      <Folder size={14} />
      <Text size="xs" truncate maw={220} c={isMissing ? 'yellow' : undefined}>
        {hidesPatient ? `Folder ${n + 1}` : name}
        {isMissing && ' (not found)'}
      </Text>
      {ACTIONS.map(({ name: action, icon: Icon, run }) => (
        <Tooltip key={action} label={action}>
          <ActionIcon
            aria-label={action}
            size="sm"
            variant="subtle"
            color="gray"
            disabled={isScanning}
            onClick={() => void updateLibrary(() => run({ id }))}
          >
            <Icon size={13} />
          </ActionIcon>
        </Tooltip>
      ))}
    </Group>
  ));
}
