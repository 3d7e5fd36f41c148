import { SimpleGrid, Text } from '@mantine/core';
import { Fragment } from 'react';
import type { ReactNode } from 'react';

/** Named values, one a line. A colour ties a name to what is drawn in the views. */
export function Figures({ rows }: { rows: [name: string, value: string, color?: string][] }): ReactNode {
  return (
    <SimpleGrid component="dl" m={0} spacing="xs" verticalSpacing={2} style={{ gridTemplateColumns: 'auto 1fr' }}>
      {rows.map(([name, value, color]) => (
        <Fragment key={name}>
          <Text component="dt" size="xs" c={color ?? 'dimmed'}>
            {name}
          </Text>
          <Text component="dd" size="xs" ta="right" aria-label={name}>
            {value}
          </Text>
        </Fragment>
      ))}
    </SimpleGrid>
  );
}
