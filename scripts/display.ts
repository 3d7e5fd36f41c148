import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { isRootOnDebian } from './find-electron';

/** What Electron and a virtual display need on a bare Debian. */
const DESKTOP_PACKAGES = [
  ...['xvfb', 'xauth', 'fonts-dejavu-core', 'libgtk-3-0', 'libnss3', 'libasound2'],
  ...['libgbm1', 'libgl1', 'libegl1', 'libgl1-mesa-dri', 'libxnvctrl0', 'libpci3'],
];

export const hasDisplay: boolean =
  process.platform !== 'linux' || Boolean(process.env.DISPLAY) || Boolean(process.env.WAYLAND_DISPLAY);

function provideDesktopPackages(): void {
  if (!isRootOnDebian()) return;
  spawnSync('bash', [join(import.meta.dirname, 'debian-packages.sh'), ...DESKTOP_PACKAGES], {
    stdio: ['ignore', 2, 2],
  });
}

/** Runs a command on the user's display, or on a virtual one where there is none. Gives its exit status. */
export function runWithDisplay(command: string[]): number {
  provideDesktopPackages();
  const [program, ...rest] = hasDisplay ? command : ['xvfb-run', '-a', '-s', '-screen 0 1920x1200x24', ...command];
  const { status, error } = spawnSync(program, rest, { stdio: 'inherit' });
  if (error && !hasDisplay) throw new Error('There is no display. Install Xvfb (on Debian: apt install xvfb xauth).');
  return status ?? 1;
}
