import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint();

/** As JavaScript, which needs no file on disk and is held to the same import rules. */
async function isRefused(filePath: string, code: string) {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  return messages.some(({ ruleId }) => ruleId?.startsWith('no-restricted'));
}

test.each([
  ['core/a.js', 'node:fs', true],
  ['core/image/a.js', '../../workers/pool/pool', true],
  ['workers/a/b.js', 'electron', true],
  ['workers/a/b.js', '../../core/job', false],
  ['main/cli/a.js', '../../workers/formats/open', true],
  ['main/cli/a.js', '../../workers/jobs/track', false],
  ['renderer/a/b.js', '../../workers/jobs/track', true],
  ['renderer/a/b.js', 'node:fs', true],
])('%s importing %s is refused: %s', async (file, source, refused) => {
  expect(await isRefused(file, `import '${source}';`)).toBe(refused);
  expect(await isRefused(file, `await import('${source}');`)).toBe(refused);
});
