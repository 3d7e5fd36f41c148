import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';

const FRAMES = 60;

export type Place = readonly [x: number, y: number];
/** A function of `page-probe.js`, and its arguments. */
export type ProbeCall = [name: string, ...args: unknown[]];

export async function installProbe(page: Page): Promise<void> {
  await page.evaluate(readFileSync(join(import.meta.dirname, 'page-probe.js'), 'utf8'));
}

/** Gives the call's time in seconds. */
export async function probe(page: Page, ...[name, ...args]: ProbeCall): Promise<number> {
  return (await page.evaluate<number>(`probe.${name}(...${JSON.stringify(args)})`)) / 1000;
}

/** From the press that `act` makes until the page shows what `until` waits for. */
export async function timePress(page: Page, act: () => Promise<unknown>, ...until: ProbeCall): Promise<number> {
  const [seconds] = await Promise.all([probe(page, ...until), page.evaluate('probe.painted()').then(act)]);
  return seconds;
}

/** A frame's time while the tool in use is dragged. */
export async function timeStroke(page: Page, [x, y]: Place): Promise<number> {
  // A first dab, since it also sets things up.
  await page.mouse.click(x - 60, y - 40);
  await page.waitForTimeout(2000);
  await page.mouse.move(x - 60, y);
  await page.mouse.down();
  const seconds = await probe(page, 'drag', x - 60, y, FRAMES);
  await page.mouse.up();
  return seconds;
}

/** A frame's time while the wheel turns. */
export function timeScroll(page: Page, [x, y]: Place): Promise<number> {
  return probe(page, 'scroll', x, y, FRAMES);
}
