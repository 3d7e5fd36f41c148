import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import type { Access, ChosenPath } from '../../core/contract/chosen-path';

const chosen = new Map<string, { path: string; access: Access }>();

/** Call it only with a path that the user picked, dropped or named, or that Ostium made for them. */
export function choose(path: string, access: Access): ChosenPath {
  const token = randomUUID();
  chosen.set(token, { path, access });
  return { token, name: basename(path) };
}

export function pathOf({ token }: ChosenPath, access: Access): string | undefined {
  const entry = chosen.get(token);
  return entry?.access === access ? entry.path : undefined;
}
