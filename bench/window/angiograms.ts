import { showPanel } from '../../test/e2e/views';
import { timeScroll } from './probe';
import type { TimedApp } from './timed-app';
import { axialCentre } from './viewing';

const JSC = 'output[aria-label=JSC]';
const EDITS = 8;

export async function measureSegmenting(timed: TimedApp): Promise<void> {
  const { page } = timed;
  const section = 'section[aria-label="All vessels"]';
  await showPanel(page, 'Segment');
  await timed.job('segment', () => timed.press(() => page.keyboard.press('s'), 'untilShown', section, ' ml'));
  await page.getByRole('slider', { name: 'Sensitivity' }).focus();
  await timed.job('change the sensitivity', () =>
    timed.press(() => page.keyboard.press('ArrowRight'), 'untilChanged', `${section} p + p`),
  );
}

/** Scores the active segmentation against the truth, and edits it. */
export async function measureComparing(timed: TimedApp): Promise<void> {
  const { app, page, scan } = timed;
  await showPanel(page, 'Compare');
  await app.answerDialogsWith(scan.truth);
  const load = (): Promise<void> => page.getByRole('button', { name: 'Load reference…' }).click();
  await timed.job('from choosing a reference to every score', async () => ({
    seconds: await timed.press(load, 'untilShown', '[role=tabpanel] [aria-busy=false]'),
    note: `JSC ${await page.locator(JSC).textContent()}`,
  }));
  const [x, y] = await axialCentre(timed);
  await timed.job('scroll in three colours, a frame', () => timeScroll(page, [x, y]));
  for (const key of ['b', 'Shift+B', ']', ']', ']']) await page.keyboard.press(key);
  await timed.job('from a brush click to the new JSC', () =>
    timed.presses(EDITS, (n) => page.mouse.click(x + 20 * (n - EDITS / 2), y), JSC),
  );
  await page.keyboard.down('Control');
  await timed.job('from undo to the new JSC', () => timed.presses(EDITS, () => page.keyboard.press('z'), JSC));
  await page.keyboard.up('Control');
}

export async function measureAneurysm(timed: TimedApp): Promise<void> {
  const { page } = timed;
  const place = await timed.aimTool('n');
  await timed.job('from a click in an aneurysm to its measures', () =>
    timed.press(() => page.mouse.click(...place), 'untilShown', 'dd[aria-label=Neck]'),
  );
}
