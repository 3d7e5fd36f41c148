import { ActionIcon, Tooltip } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface IconButtonProps {
  name: string;
  icon: LucideIcon;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ name, icon: Icon, ...props }: IconButtonProps): ReactNode {
  return (
    <Tooltip label={name}>
      <ActionIcon
        variant="subtle"
        color="gray"
        size={26}
        bg={props.disabled ? 'none' : undefined}
        aria-label={name}
        {...props}
      >
        <Icon size={15} />
      </ActionIcon>
    </Tooltip>
  );
}
