import { create } from 'zustand';
import type { PanelName } from './feature';

export const DEFAULT_TOOL_ID = 'crosshairs';

interface ShellState {
  /** Null gives the images the whole width. */
  panel: PanelName | null;
  toolId: string;
}

export const useShell = create<ShellState>(() => ({
  panel: 'Study',
  toolId: DEFAULT_TOOL_ID,
}));

export function showPanel(panel: PanelName | null): void {
  useShell.setState({ panel });
}

/** With no id, back to the crosshairs. */
export function chooseTool(toolId = DEFAULT_TOOL_ID): void {
  useShell.setState({ toolId });
}
