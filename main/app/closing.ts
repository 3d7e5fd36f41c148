import { dialog } from 'electron';
import type { BrowserWindow } from 'electron';
import type { EngineProcess } from './engine-process';

async function mayClose(window: BrowserWindow, engine: EngineProcess): Promise<boolean> {
  // An engine that has died holds nothing more to save.
  if (await engine.client.flushWork().catch(() => true)) return true;
  const { response } = await dialog.showMessageBox(window, {
    type: 'warning',
    message: 'Your latest work could not be saved.',
    detail: 'Free some disk space, or put it on another disk with File → Save workspace as.',
    buttons: ['Keep Working', 'Quit Anyway'],
    cancelId: 0,
  });
  return response === 1;
}

/** Keeps the window open until running exports have ended and the work is on disk. */
export function guardClosing(window: BrowserWindow, engine: EngineProcess): void {
  let isAsking = false;
  window.on('close', (event) => {
    event.preventDefault();
    if (isAsking) return;
    isAsking = true;
    void mayClose(window, engine).then((agreed) => {
      isAsking = false;
      if (agreed) window.destroy();
    });
  });
}
