/** Opens the workstation. With no display, tracks the sample heart from the command line instead. */
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf } from '../core/errors';
import { hasDisplay, runWithDisplay } from './display';
import { SANDBOX_FLAGS, SOFTWARE_GL_FLAGS } from './electron-flags';
import { findElectron } from './find-electron';

const ROOT = join(import.meta.dirname, '..');

function ostium(...args: string[]): unknown {
  const command = [join(ROOT, 'dist/node/cli.js'), ...args, '--json'];
  return JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] }));
}

function trackSampleHeart(): void {
  const results = join(ROOT, 'results');
  const [sample, lumen, tree] = ['sample-heart', 'lumen.nii.gz', 'tree.json'].map((name) => join(results, name));
  console.log('There is no display, so Ostium tracks the coronary arteries of its sample heart from the command line.');
  rmSync(sample, { recursive: true, force: true });
  ostium('phantom', 'heart', '-o', sample);
  const { clicks } = JSON.parse(readFileSync(join(sample, 'truth.json'), 'utf8')) as { clicks: number[][] };
  const seeds = Object.values(clicks).map((click) => `--seed=${click.join(',')}`);
  const { seconds } = ostium('track', join(sample, 'dicom'), ...seeds, '-o', lumen, '--tree', tree) as {
    seconds: number;
  };
  const { jaccard } = ostium('compare', lumen, join(sample, 'truth.nii.gz')) as { jaccard: number };
  console.log(`Tracked in ${seconds.toFixed(1)} s. JSC against the phantom's truth: ${jaccard.toFixed(3)}`);
  console.log(`The sample, the lumen mask and the tree are in ${results}`);
}

function openWorkstation(): void {
  // npm runs scripts from the project's root, but a path is meant from where the user typed it.
  const paths = process.argv
    .slice(2)
    .map((word) => (word.startsWith('-') ? word : resolve(process.env.INIT_CWD ?? '', word)));
  process.exitCode = runWithDisplay([findElectron(), ROOT, ...SANDBOX_FLAGS, ...SOFTWARE_GL_FLAGS, ...paths]);
}

try {
  if (hasDisplay) openWorkstation();
  else trackSampleHeart();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
