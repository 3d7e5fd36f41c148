import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import type { Page } from 'playwright-core';
import { SOFTWARE_GL_FLAGS } from '../electron-flags';
import { LEAST_JSC, scoreOf } from './command';
import { asOrdinaryUser, runAsOrdinaryUser } from './ordinary-user';

const PATIENCE_MS = 120_000;

/** Exports through the real save dialog: the package's fuses leave no way to replace it. */
async function exportMask(page: Page, path: string): Promise<void> {
  await page.getByRole('tab', { name: 'Export' }).click();
  await page.getByRole('button', { name: 'Segmentation…' }).click();
  await page.getByRole('radio', { name: 'NIfTI', exact: true }).check();
  await page.getByRole('button', { name: 'Save…' }).click();
  const xdotool = (...args: string[]): unknown => execFileSync('xdotool', args, { timeout: PATIENCE_MS });
  await setTimeout(1000);
  xdotool('search', '--sync', '--onlyvisible', '--name', '^Export', 'windowfocus', '--sync', 'sleep', '1');
  xdotool('key', 'ctrl+a', 'type', path);
  xdotool('sleep', '1', 'key', 'alt+s');
  for (const deadline = Date.now() + PATIENCE_MS; !existsSync(path); await setTimeout(200)) {
    assert(Date.now() < deadline, `${path} was not written.`);
  }
}

/** Opens a sample in the unpacked app, presses `key` to run a job on it, and checks the exported result. */
export async function checkWindow(folder: string, home: string, kind: string, key: string): Promise<void> {
  const user = asOrdinaryUser(home);
  const cookie = join(home, '.Xauthority');
  execFileSync('install', ['-m', '644', process.env.XAUTHORITY ?? '/dev/null', cookie]);
  const app = spawn(
    join(folder, 'ostium-workstation'),
    [...SOFTWARE_GL_FLAGS, '--remote-debugging-port=0', `${kind}/dicom`],
    {
      ...user,
      env: { ...user.env, DISPLAY: process.env.DISPLAY, XAUTHORITY: cookie },
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  const ended = once(app, 'exit');
  try {
    let [address, said] = ['', ''];
    for await (const line of createInterface(app.stderr)) {
      said += `${line}\n`;
      if ((address = /ws:\/\/\S+/.exec(line)?.[0] ?? '')) break;
    }
    assert(address, `The app did not start:\n${said}`);
    app.stderr.resume();
    const [context] = (await chromium.connectOverCDP(address)).contexts();
    const page = context.pages().at(0) ?? (await context.waitForEvent('page'));
    page.setDefaultTimeout(PATIENCE_MS);
    await page.locator('[data-view]').first().waitFor();
    await page.keyboard.press(key);
    const mask = join(home, `${kind}-from-window.nii.gz`);
    await exportMask(page, mask);
    runAsOrdinaryUser(home, ['test', '-O', mask]);
    const jsc = scoreOf(join(folder, 'ostium'), home, mask, `${kind}/truth.nii.gz`);
    assert(jsc > LEAST_JSC, `In the window, the ${kind} scores only ${jsc}.`);
  } finally {
    app.kill();
    await ended;
  }
}
