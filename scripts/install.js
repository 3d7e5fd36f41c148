// Installs the locked packages unless they are there. Plain JavaScript, since it runs before anything is installed.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { stderr } from 'node:process';

const packagesOf = (lockFile) => (existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {});

const installed = packagesOf('node_modules/.package-lock.json');
const isCurrent = Object.entries(packagesOf('package-lock.json')).every(
  ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
);

if (!isCurrent) {
  stderr.write('Installing packages…\n');
  // No package needs its install script; Electron's is run on first use, where its failure can be handled.
  execSync('npm ci --ignore-scripts --include=dev --loglevel=error', { stdio: ['ignore', 2, 2] });
}
