import { Group, Kbd, Modal, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { shortcutLabel } from './command-input';
import { registry } from './registry';

export const useShortcutsOpen = create<boolean>(() => false);

const GESTURES = [
  ['Next or previous slice', 'Wheel, ↑ ↓'],
  ['Zoom', 'Right drag, Mod+Wheel'],
  ['Pan', 'Middle drag'],
  ['Window and level', 'Shift+Right drag'],
  ['Maximise a view', 'Double click'],
  ['Move the crosshairs', 'Shift+Arrows'],
  ['Use the tool at the crosshairs', 'Enter'],
  ['Back to the crosshairs', 'Esc'],
];

export function Shortcuts(): ReactNode {
  const opened = useShortcutsOpen();
  const keys = registry.commands.flatMap(({ name, shortcut }) => (shortcut ? [[name.replace('…', ''), shortcut]] : []));
  return (
    <Modal opened={opened} onClose={() => useShortcutsOpen.setState(false)} title="Mouse and keys" size={1040}>
      <div style={{ columnCount: 3, columnGap: 32 }}>
        {[...GESTURES, ...keys].map(([name, shortcut]) => (
          <Group key={shortcut} justify="space-between" wrap="nowrap" h={25} style={{ breakInside: 'avoid' }}>
            <Text size="xs">{name}</Text>
            <Kbd size="xs">{shortcutLabel(shortcut)}</Kbd>
          </Group>
        ))}
      </div>
    </Modal>
  );
}
