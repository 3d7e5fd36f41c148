import { join, resolve } from 'node:path';

const root = process.env.OSTIUM_TEST_DATA;

/** Tests on real scans use `describe.skipIf(!hasTestData)`. */
export const hasTestData = Boolean(root);

export const testData = (...parts: string[]) => join(resolve(root ?? ''), ...parts);
