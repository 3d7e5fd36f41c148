import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSession } from '../session/store';
import { CursorField, PointerReadout } from '../views/Readouts';
import { JobProgress } from './Jobs';
import { activeTool } from './registry';
import { useShell } from './shell-state';

function Activity(): ReactNode {
  const jobs = useSession((state) => state.jobs);
  const hint = useShell(() => activeTool().hint);
  if (jobs.length > 0) return jobs.map((job) => <JobProgress key={job.id} job={job} />);
  return (
    <Text size="xs" c="dimmed" truncate>
      {hint}
    </Text>
  );
}

export function StatusBar(): ReactNode {
  return (
    <Group component="footer" className="status-bar" wrap="nowrap">
      <Group flex={1} miw={0} wrap="nowrap">
        <Activity />
      </Group>
      <PointerReadout />
      <CursorField />
      <Text size="xs" c="dimmed" flex="none">
        Research use only
      </Text>
    </Group>
  );
}
