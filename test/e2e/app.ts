import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { findElectron } from '../../scripts/find-electron';
import { SANDBOX_FLAGS, SOFTWARE_GL_FLAGS } from '../../scripts/electron-flags';

export const ROOT = join(import.meta.dirname, '../..');

export interface LaunchOptions {
  /** The path to start with. */
  open?: string;
  /** Pass the same folder twice to test what is remembered. */
  dataFolder?: string;
  flags?: string[];
  /** The app's folder, if not this checkout. */
  root?: string;
}

export const appArguments = (root: string, dataFolder: string, ...rest: string[]) => [
  root,
  `--user-data-dir=${dataFolder}`,
  ...SANDBOX_FLAGS,
  ...SOFTWARE_GL_FLAGS,
  ...rest,
];

/** For work in the main process that gives nothing. If that process was busy, its inspector can lose the answer. */
export function ignoreLostAnswer(error: Error) {
  if (!error.message.includes('Resulting promise was garbage collected')) throw error;
}

/** Starts the real, built app in a window of 1366×768. It needs a display: `npm test` provides one. */
export async function launchApp({ open, dataFolder, flags = [], root = ROOT }: LaunchOptions = {}) {
  const folder = dataFolder ?? mkdtempSync(join(tmpdir(), 'ostium-data-'));
  const electron = await _electron.launch({
    executablePath: findElectron(),
    args: appArguments(root, folder, ...flags, ...(open ? [open] : [])),
    timeout: 120_000,
  });
  const page = await electron.firstWindow({ timeout: 120_000 });
  page.setDefaultTimeout(60_000);
  const pageErrors: string[] = [];
  page.on('pageerror', (error) => pageErrors.push(error.stack ?? error.message));
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1366, 768));
  return {
    electron,
    page,
    dataFolder: folder,
    /** Uncaught errors of the page so far. */
    pageErrors,
    /** Native dialogs are beyond the mouse's reach, so from now on each one answers with `path`. */
    answerDialogsWith: (path: string) =>
      electron
        .evaluate(({ dialog }, chosen) => {
          dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
          dialog.showSaveDialog = async () => ({ canceled: false, filePath: chosen });
        }, path)
        .catch(ignoreLostAnswer),
    async close() {
      await electron.close();
      if (!dataFolder) rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type App = Awaited<ReturnType<typeof launchApp>>;
