import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PACKAGE = join(import.meta.dirname, '../node_modules/electron');
const ASSEMBLED = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'ostium', 'electron-41.1.0');
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

function executableIn(folder: string): string | undefined {
  const path = join(folder, EXECUTABLES[process.platform] ?? 'electron');
  return existsSync(path) ? path : undefined;
}

export function isRootOnDebian(): boolean {
  return process.getuid?.() === 0 && existsSync('/etc/debian_version');
}

function download(): string | undefined {
  const { version } = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8')) as { version: string };
  console.error(`Downloading Electron ${version}…`);
  spawnSync(process.execPath, [join(PACKAGE, 'install.js')], { stdio: 'ignore', timeout: DOWNLOAD_TIMEOUT_MS });
  return executableIn(join(PACKAGE, 'dist'));
}

function assemble(): string | undefined {
  if (!isRootOnDebian()) return undefined;
  console.error('The download failed. Assembling Electron from Debian and conda-forge packages…');
  spawnSync('bash', [join(import.meta.dirname, 'assemble-electron.sh'), ASSEMBLED], { stdio: ['ignore', 2, 2] });
  return executableIn(ASSEMBLED);
}

/** The path of Electron's program, which is fetched on first use. */
export function findElectron(): string {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const found = override
    ? executableIn(override)
    : (executableIn(join(PACKAGE, 'dist')) ?? executableIn(ASSEMBLED) ?? download() ?? assemble());
  if (found) return found;
  throw new Error(
    `${override ? `There is no Electron in ${override}` : 'Electron could not be downloaded'}. ` +
      'Go online and try again, or unpack an Electron 41 release and set ELECTRON_OVERRIDE_DIST_PATH to its folder.',
  );
}
