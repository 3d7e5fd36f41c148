import { execFileSync } from 'node:child_process';

/** A Python with SimpleITK, pydicom, nibabel and VTK. `scripts/install-peers.sh` makes one, and Debian's tools with it. */
const python = process.env.OSTIUM_PEER_PYTHON;

/** Tests that ask another program for the answer use `describe.skipIf(!hasPeers)`. */
export const hasPeers = Boolean(python);

/** Runs a Python script that prints JSON. */
export function askPython(script: string, ...args: string[]) {
  return JSON.parse(execFileSync(python ?? '', ['-c', script, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 }));
}
