import { Table, Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatScore, overlapOfCounts } from '../../core/comparison/scores';
import { useSession } from '../session/store';
import { CommandButton } from '../shell/CommandButton';
import { Section } from '../shell/Section';
import { useLiveComparisons } from './live-comparison';
import type { LiveComparison } from './live-comparison';
import { countsOf, useScores } from './use-scores';

function MethodRow({ live, isChosen }: { live: LiveComparison; isChosen: boolean }): ReactNode {
  const { resultId } = live.request;
  const name = useSession(({ work }) => work.segmentations.find(({ id }) => id === resultId)?.name);
  const { jaccard, dice } = overlapOfCounts(countsOf(live));
  const { value, isCurrent } = useScores(live);
  return (
    <Table.Tr aria-current={isChosen} bg={isChosen ? 'var(--mantine-color-blue-light)' : undefined}>
      <Table.Td>
        <UnstyledButton display="block" w="100%" onClick={() => useSession.setState({ activeId: resultId })}>
          <Text size="xs" truncate title={name}>
            {name}
          </Text>
        </UnstyledButton>
      </Table.Td>
      <Table.Td>{formatScore('jaccard', jaccard)}</Table.Td>
      <Table.Td>{formatScore('dice', dice)}</Table.Td>
      <Table.Td opacity={isCurrent ? 1 : 0.4}>{value ? formatScore('hd95Mm', value.hd95Mm) : '…'}</Table.Td>
    </Table.Tr>
  );
}

/** Every segmentation that shows, against the one reference. */
export function MethodsSection(): ReactNode {
  const { all, chosen } = useLiveComparisons();
  return (
    <Section
      title="All results"
      actions={
        <CommandButton id="save-scores" size="compact-xs">
          Save CSV…
        </CommandButton>
      }
    >
      <Table fz="xs" layout="fixed" horizontalSpacing={4} verticalSpacing={3} mt={-6}>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Name</Table.Th>
            {['JSC', 'Dice', 'HD95'].map((label) => (
              <Table.Th key={label} w={52}>
                {label}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {all.map((live) => (
            <MethodRow key={live.request.resultId} live={live} isChosen={live === chosen} />
          ))}
        </Table.Tbody>
      </Table>
    </Section>
  );
}
