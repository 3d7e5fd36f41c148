import { join } from 'node:path';
import type { Page } from 'playwright-core';
import type { Vec3 } from '../../core/geometry/vec3';
import { unattended } from '../../core/job';
import { median, quantile } from '../../core/statistics';
import { launchApp } from '../../test/e2e/app';
import { writeVolume } from '../../workers/formats/write-volume';
import type { Bench } from '../measure';
import { vesselMask } from '../vessel-masks';

const SIZE: Vec3 = [512, 512, 300];
const REPEATS = 20;
/** Like a user's pause, it lets the distances and the 3D surfaces start, so that they compete with the next edit. */
const PAUSE_MS = 600;

/** Runs in the page: from the next press of a button or of Z to the change of the JSC's text. */
const TIME_NEXT_EDIT = `window.timed = new Promise((resolve) => {
  let pressedAt;
  const note = (event) => (pressedAt = event.timeStamp);
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, note, { capture: true, once: true });
  new MutationObserver(() => resolve(performance.now() - pressedAt))
    .observe(document.querySelector('[aria-label=JSC]:is(output)'), { characterData: true, childList: true, subtree: true });
}), undefined`;

async function timeEdits(page: Page, edit: (n: number) => Promise<void>): Promise<number[]> {
  const times: number[] = [];
  for (let n = 0; n < REPEATS; n++) {
    await page.waitForTimeout(PAUSE_MS);
    await page.evaluate(TIME_NEXT_EDIT);
    await edit(n);
    times.push(await page.evaluate<number>('window.timed'));
  }
  return times;
}

export default async function editing({ scratch, report }: Bench): Promise<void> {
  const paths = { reference: join(scratch, 'reference.nii.gz'), result: join(scratch, 'result.nii.gz') };
  await writeVolume(paths.reference, vesselMask(SIZE, 40, 1), unattended);
  await writeVolume(paths.result, vesselMask(SIZE, 36, 1.15), unattended);
  const app = await launchApp({ open: paths.reference });
  const { page } = app;
  try {
    await page.getByRole('tab', { name: 'Compare' }).click();
    for (const [role, path] of Object.entries(paths)) {
      await app.answerDialogsWith(path);
      await page.getByRole('button', { name: `Load ${role}…` }).click();
    }
    await page.locator('[role=tabpanel] [aria-busy=false]').waitFor();
    await page.keyboard.press('b');
    await page.keyboard.press('Shift+B');
    const view = page.getByRole('application', { name: 'Axial view' });
    const { x, y, width, height } = (await view.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
    const painting = await timeEdits(page, (n) =>
      page.mouse.click(x + width / 2 + 12 * (n - REPEATS / 2), y + height / 3),
    );
    await page.keyboard.down('Control');
    const undoing = await timeEdits(page, () => page.keyboard.press('z'));
    for (const [job, times] of Object.entries({ 'Brush to JSC': painting, 'Undo to JSC': undoing })) {
      const note = `median of ${REPEATS}; nine in ten within ${quantile(times, 0.9).toFixed(0)} ms`;
      report({ job: `${job}, ${SIZE.join('×')}`, ours: { seconds: median(times) / 1000 }, note });
    }
  } finally {
    await app.close();
  }
}
