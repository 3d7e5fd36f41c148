import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder that is removed after the calling file's or suite's tests. Call it outside a test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'ostium-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
