import { execFileSync } from 'node:child_process';
import type { SpawnOptions } from 'node:child_process';

const NOBODY = 65534;

/** How to start a program as someone who is not root, with `home` as all that they have, and no display. */
export function asOrdinaryUser(home: string): Pick<SpawnOptions, 'uid' | 'gid' | 'cwd' | 'env'> {
  const account = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  return { ...account, cwd: home, env: { HOME: home, PATH: process.env.PATH } };
}

export function runAsOrdinaryUser(home: string, [program, ...rest]: string[]): string {
  return execFileSync(program, rest, { ...asOrdinaryUser(home), encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });
}
