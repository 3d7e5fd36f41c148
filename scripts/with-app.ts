/** Runs the Node arguments that follow once Electron and a display are at hand: for the tests and the benchmark. */
import { messageOf } from '../core/errors';
import { runWithDisplay } from './display';
import { findElectron } from './find-electron';

try {
  findElectron();
  process.exitCode = runWithDisplay([process.execPath, ...process.argv.slice(2)]);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
