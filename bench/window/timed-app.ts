import type { Page } from 'playwright-core';
import { median } from '../../core/statistics';
import { launchApp } from '../../test/e2e/app';
import type { App } from '../../test/e2e/app';
import { goTo, onScreen, showPanel } from '../../test/e2e/views';
import type { Bench, Row } from '../measure';
import { installProbe, probe, timePress } from './probe';
import type { Place, ProbeCall } from './probe';
import type { BenchScan } from './scans';
import type { Usage } from './usage';
import { watchUsage } from './usage';

/** Longer than any wait of the window's own before it asks for a surface or a score. */
const QUIET_MS = 500;
const QUIET_SHARE_OF_A_CORE = 0.1;
/** Chromium records no shorter task. */
const LEAST_STALL_MS = 50;
/** Like a user's pause, it lets distances and surfaces start, so that they compete with the next press. */
const PAUSE_MS = 500;

type Timing = Pick<Row, 'peer' | 'note'> & { seconds: number };

/** The real app, with a scan to time it on. */
export class TimedApp {
  readonly page: Page;

  private constructor(
    readonly app: App,
    readonly scan: BenchScan,
    readonly bench: Bench,
    readonly usage: Usage,
  ) {
    this.page = app.page;
  }

  static async run(scan: BenchScan, bench: Bench, jobs: (timed: TimedApp) => Promise<void>): Promise<void> {
    const app = await launchApp();
    try {
      await app.page.getByRole('toolbar').waitFor();
      await installProbe(app.page);
      const timed = new TimedApp(app, scan, bench, await watchUsage(app));
      await timed.settle();
      await jobs(timed);
      if (app.pageErrors.length > 0) throw new Error(app.pageErrors[0]);
    } finally {
      await app.close();
    }
  }

  /** Waits until nothing is being computed or drawn. */
  async settle(): Promise<void> {
    for (let before = -Infinity; ; await this.page.waitForTimeout(QUIET_MS)) {
      const { cpuSeconds } = this.usage;
      if (cpuSeconds - before < (QUIET_SHARE_OF_A_CORE * QUIET_MS) / 1000) return;
      before = cpuSeconds;
    }
  }

  /** Reports a row. Its memory and its stall also cover all that the job sets off, such as surfaces in 3D. */
  async job(name: string, time: () => Promise<number | Timing>): Promise<void> {
    await probe(this.page, 'longestTask');
    this.usage.peakMb = this.usage.mb;
    const timing = await time();
    const { seconds, peer, note }: Timing = typeof timing === 'number' ? { seconds: timing } : timing;
    const ended = performance.now();
    await this.settle();
    const restSeconds = Math.max(0, performance.now() - ended - QUIET_MS) / 1000;
    const stallMs = 1000 * (await probe(this.page, 'longestTask'));
    const stall = `longest stall ${stallMs ? Math.round(stallMs) : `under ${LEAST_STALL_MS}`} ms`;
    this.bench.report({
      job: `Window, ${this.scan.name}: ${name}`,
      ours: { seconds, peakMb: this.usage.peakMb },
      peer,
      note: [note, stall, `at rest ${restSeconds.toFixed(0)} s later`].filter(Boolean).join('; '),
    });
  }

  /** Takes up a tool of the Segment panel by its key, and gives the place on screen of the scan's click. */
  async aimTool(key: string): Promise<Place> {
    const { page, scan } = this;
    await showPanel(page, 'Segment');
    await goTo(page, scan.click);
    await page.keyboard.press(key);
    await this.settle();
    return (await onScreen(page, 'axial', [scan.click]))[0];
  }

  press(act: () => Promise<unknown>, ...until: ProbeCall): Promise<number> {
    return timePress(this.page, act, ...until);
  }

  /** Several presses, each until `selector` shows something else. */
  async presses(count: number, act: (n: number) => Promise<unknown>, selector: string): Promise<Timing> {
    const times: number[] = [];
    for (let n = 0; n < count; n++) {
      if (n > 0) await this.page.waitForTimeout(PAUSE_MS);
      times.push(await this.press(() => act(n), 'untilChanged', selector));
    }
    return {
      seconds: median(times),
      note: `median of ${count}, the slowest ${Math.round(1000 * Math.max(...times))} ms`,
    };
  }
}
