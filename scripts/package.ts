/** Packages the build for this platform into `release/`. Arguments name other targets than the usual, such as `tar.gz`. */
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { build, Platform } from 'electron-builder';
import { findElectron } from './find-electron';

// electron-builder would download a 7-Zip of its own.
const SYSTEM_7ZIP = '/usr/bin/7zz';
if (existsSync(SYSTEM_7ZIP)) process.env.ELECTRON_BUILDER_7ZIP_PATH ??= SYSTEM_7ZIP;

// The highest level takes minutes.
process.env.ELECTRON_BUILDER_COMPRESSION_LEVEL ??= '1';

const targets = process.argv.slice(2);
await build({
  targets: Platform.current().createTarget(targets.length > 0 ? targets : null),
  // On Linux, the runtime that the tests ran on, which may not have come from Electron's own download.
  config: process.platform === 'linux' ? { electronDist: dirname(findElectron()) } : undefined,
});
