import { Text } from '@mantine/core';
import { useEffect, useState } from 'react';
import type { ReactNode } from 'react';
import { useHidesPatient, withoutFileNames } from '../session/privacy';

export function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  const hidesPatient = useHidesPatient();
  const [nameless, setNameless] = useState<{ of: string[]; texts: string[] }>();
  useEffect(() => {
    if (hidesPatient) void withoutFileNames(warnings).then((texts) => setNameless({ of: warnings, texts }));
  }, [hidesPatient, warnings]);
  const shown = hidesPatient ? nameless?.of === warnings && nameless.texts : warnings;
  return (shown || []).map((warning, n) => (
    <Text key={n} role="note" size="xs" className="warning">
      {warning}
    </Text>
  ));
}
