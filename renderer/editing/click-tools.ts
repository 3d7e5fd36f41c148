import { CircleCheck, CircleX, Sprout } from 'lucide-react';
import type { Tool, ViewEvent } from '../shell/feature';
import { useViews } from '../views/view-state';
import { applyEdit, drawing, useEditing } from './edit-state';

function growRegion({ point: seed, alt }: ViewEvent): Promise<unknown> {
  const { tolerancePercent, reachMm } = useEditing.getState();
  const { low, high } = useViews.getState().window;
  const tolerance = (Math.abs(high - low) * tolerancePercent) / 100;
  return applyEdit({ kind: 'region', seed, tolerance, reachMm, ...drawing(alt) });
}

export const clickTools: Tool[] = [
  {
    id: 'grow-region',
    name: 'Grow region',
    icon: Sprout,
    shortcut: 'G',
    hint: 'Click to add what is joined to that place and looks like it, with Alt to erase it.',
    click: growRegion,
  },
  {
    id: 'keep-island',
    name: 'Keep island',
    icon: CircleCheck,
    shortcut: 'K',
    hint: 'Click a part of the segmentation, in a slice or in 3D, to remove all that is not joined to it.',
    click: ({ point }) => applyEdit({ kind: 'keepIsland', seed: point }),
  },
  {
    id: 'remove-island',
    name: 'Remove island',
    icon: CircleX,
    shortcut: 'Shift+K',
    hint: 'Click a part of the segmentation, in a slice or in 3D, to remove it and all that is joined to it.',
    click: ({ point }) => applyEdit({ kind: 'removeIsland', seed: point }),
  },
];
