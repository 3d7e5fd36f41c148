import { create } from 'zustand';
import type { PanelName } from './feature';

export const DEFAULT_TOOL_ID = 'crosshairs';

interface ShellState {
  /** Null gives the images the whole width. */
  panel: PanelName | null;
  toolId: string;
  /** Whatever shows a patient's name, ID or dates must heed this. */
  hidesPatient: boolean;
}

const HIDES_PATIENT_KEY = 'hidesPatient';

export const useShell = create<ShellState>(() => ({
  panel: 'Study',
  toolId: DEFAULT_TOOL_ID,
  hidesPatient: localStorage.getItem(HIDES_PATIENT_KEY) === 'true',
}));

export function showPanel(panel: PanelName | null): void {
  useShell.setState({ panel });
}

/** With no id, back to the crosshairs. */
export function chooseTool(toolId = DEFAULT_TOOL_ID): void {
  useShell.setState({ toolId });
}

/** Remembered, so that a restart in front of an audience shows no name. */
export function setHidesPatient(hidesPatient: boolean): void {
  localStorage.setItem(HIDES_PATIENT_KEY, String(hidesPatient));
  useShell.setState({ hidesPatient });
}
