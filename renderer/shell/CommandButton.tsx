import { ActionIcon, Button, Tooltip } from '@mantine/core';
import type { ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { shortcutLabel } from './command-input';
import type { Action } from './feature';
import { runCommand, useCommand } from './registry';

function tooltipOf({ name, shortcut }: Action): string {
  return shortcut ? `${name} (${shortcutLabel(shortcut)})` : name;
}

/** The icon button of a command, a tool or a layout. */
export function CommandIcon({ id }: { id: string }): ReactNode {
  const { command, enabled, on } = useCommand(id);
  return (
    <Tooltip label={tooltipOf(command)}>
      <ActionIcon
        size={32}
        variant={on ? 'light' : 'subtle'}
        color={on ? undefined : 'gray'}
        aria-label={command.name}
        aria-pressed={on}
        disabled={!enabled}
        onClick={() => runCommand(id)}
      >
        {command.icon && <command.icon size={18} />}
      </ActionIcon>
    </Tooltip>
  );
}

/** The same with its name on it. */
export function CommandButton({ id, children, ...props }: { id: string } & ButtonProps): ReactNode {
  const { command, enabled, on } = useCommand(id);
  return (
    <Tooltip label={tooltipOf(command)} disabled={!command.shortcut}>
      <Button
        variant={on ? 'light' : 'default'}
        leftSection={command.icon && <command.icon size={16} />}
        aria-pressed={on}
        disabled={!enabled}
        onClick={() => runCommand(id)}
        {...props}
      >
        {children ?? command.name}
      </Button>
    </Tooltip>
  );
}
