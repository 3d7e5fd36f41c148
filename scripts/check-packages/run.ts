/**
 * Installs the Linux package, the npm tarball and the last commit by its git URL, each outside the checkout, and
 * uses each as someone who is not root. Arguments choose among `package`, `tarball` and `git`.
 * It installs the Debian packages that it needs, so run it as root.
 */
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import { checkCommand } from './command';
import { runAsOrdinaryUser } from './ordinary-user';
import { checkWindow } from './window';

const ROOT = join(import.meta.dirname, '../..');

function npm(...args: string[]): void {
  execFileSync('npm', ['--loglevel=error', ...args], { cwd: ROOT, stdio: ['ignore', 2, 2] });
}

async function checkInstalled(source: string, home: string): Promise<void> {
  npm('install', '--prefix', join(home, 'installed'), source);
  await checkCommand(join(home, 'installed/node_modules/.bin/ostium'), home);
}

const checks: Record<string, (home: string) => Promise<void>> = {
  async package(home) {
    npm('run', 'package', '--', 'tar.gz');
    const name = `ostium-${version}-linux-${process.arch}`;
    execFileSync('cp', [join(ROOT, 'release', `${name}.tar.gz`), home]);
    runAsOrdinaryUser(home, ['tar', '-xzf', `${name}.tar.gz`]);
    await checkCommand(join(home, name, 'ostium'), home);
    await checkWindow(join(home, name), home, 'heart', 'Shift+T');
    await checkWindow(join(home, name), home, 'brain', 's');
  },
  async tarball(home) {
    npm('pack', '--pack-destination', home);
    await checkInstalled(join(home, `ostium-${version}.tgz`), home);
  },
  git: (home) => checkInstalled(`git+${pathToFileURL(ROOT).href}`, home),
};

const TOOLS = ['7zip', 'dcmtk', 'libgdcm-tools', 'orthanc', 'orthanc-dicomweb', 'poppler-utils', 'xdotool'];
if (spawnSync('bash', [join(ROOT, 'scripts/debian-packages.sh'), ...TOOLS], { stdio: ['ignore', 2, 2] }).status !== 0) {
  console.error(`The check needs Debian's ${TOOLS.join(', ')}, and could not install them. Run it as root on Debian.`);
  process.exit(1);
}

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(checks)) {
  const home = mkdtempSync(join(tmpdir(), 'ostium-install-'));
  chmodSync(home, 0o777);
  try {
    await checks[name](home);
    console.log(`${name}: works`);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
