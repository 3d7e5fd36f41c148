import { createHash, randomUUID } from 'node:crypto';

/** A UID under the root for UUIDs (PS3.5 B.2), which needs no registration. */
function uidOfHex(hex: string): string {
  return `2.25.${BigInt(`0x${hex.slice(0, 32)}`)}`;
}

export function newUid(): string {
  return uidOfHex(randomUUID().replaceAll('-', ''));
}

/** The same UID whenever the parts are the same. */
export function derivedUid(...parts: unknown[]): string {
  return uidOfHex(createHash('sha256').update(JSON.stringify(parts)).digest('hex'));
}
