import { notifications } from '@mantine/notifications';
import { create } from 'zustand';
import { engine } from './engine';

const STORAGE_KEY = 'hidesPatient';
const WITHHELD = 'A message is not shown while patient details are hidden.';

/** Whatever shows a patient's name, ID or dates, or the name of a file, must heed this. */
export const useHidesPatient = create<boolean>(() => localStorage.getItem(STORAGE_KEY) === 'true');

/** Remembered, so that a restart in front of an audience shows no name. */
export function setHidesPatient(hidesPatient: boolean): void {
  localStorage.setItem(STORAGE_KEY, String(hidesPatient));
  if (hidesPatient) notifications.clean();
  useHidesPatient.setState(hidesPatient);
}

/** Only the engine knows the names, since the window never sees a path. */
export function withoutFileNames(messages: string[]): Promise<string[]> {
  return engine.withoutFileNames({ messages }).catch(() => [WITHHELD]);
}
