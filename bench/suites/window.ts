/** The real window on software graphics, with a 512×512×300 heart. It needs a display. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import type { Page } from 'playwright-core';
import { build } from 'vite';
import type { PatientPoint } from '../../core/geometry/vec3';
import { median } from '../../core/statistics';
import { SANDBOX_FLAGS, SOFTWARE_GL_FLAGS } from '../../scripts/electron-flags';
import { findElectron } from '../../scripts/find-electron';
import { launchApp } from '../../test/e2e/app';
import type { App } from '../../test/e2e/app';
import { blobIn, chooseMenuItem, geometryOf, goTo, onScreen, sceneFinished } from '../../test/e2e/views';
import type { PhantomResult } from '../../workers/jobs/phantom';
import { measureProcess, OSTIUM } from '../measure';
import type { Bench } from '../measure';

const PROBE = readFileSync(join(import.meta.dirname, '../page-probe.js'), 'utf8');
const PEER = join(import.meta.dirname, '../peers/cornerstone');
const FRAMES = 60;
const STUDIES = { usual: 5, large: 20 };
/** The colour of a tree while it grows. */
const GROWING = [255, 212, 59];

type Place = readonly [x: number, y: number];
type Interaction = Record<'firstSlice' | 'paint' | 'scroll', number>;

/** Calls a function of `page-probe.js`, and gives its time in seconds. */
async function probe(page: Page, name: string, ...args: unknown[]): Promise<number> {
  return (await page.evaluate<number>(`probe.${name}(...${JSON.stringify(args)})`)) / 1000;
}

async function timeClick(page: Page, click: () => Promise<void>, until: string, ...args: unknown[]): Promise<number> {
  const timed = probe(page, until, ...args);
  await page.evaluate('probe.painted()');
  await click();
  return timed;
}

async function paintAndScroll(page: Page, [x, y]: Place): Promise<Omit<Interaction, 'firstSlice'>> {
  // A first dab, since it also sets things up.
  await page.mouse.click(x - 60, y - 40);
  await page.waitForTimeout(2000);
  await page.mouse.move(x - 60, y);
  await page.mouse.down();
  const paint = await probe(page, 'drag', x - 60, y, FRAMES);
  await page.mouse.up();
  return { paint, scroll: await probe(page, 'scroll', x, y, FRAMES) };
}

async function measurePeer(scratch: string, phantom: PhantomResult, [width, height]: Place): Promise<Interaction> {
  const outDir = join(scratch, 'peer');
  await build({
    configFile: false,
    root: PEER,
    base: './',
    logLevel: 'error',
    worker: { format: 'es' },
    build: { outDir },
  });
  measureProcess([...OSTIUM, 'convert', phantom.dicom, '-o', join(scratch, 'scan.mhd')], 1);
  const flags = [`--user-data-dir=${join(scratch, 'peer-data')}`, ...SANDBOX_FLAGS, ...SOFTWARE_GL_FLAGS];
  const electron = await _electron.launch({
    executablePath: findElectron(),
    args: [join(PEER, 'main.js'), ...flags, join(outDir, 'index.html')],
  });
  try {
    const page = await electron.firstWindow();
    await page.locator('input').setInputFiles(join(scratch, 'scan.mhd.raw'));
    await page.evaluate(PROBE);
    const firstSlice = (await page.evaluate<number>(`show(${JSON.stringify(phantom)}, ${width}, ${height})`)) / 1000;
    const times = await paintAndScroll(page, [width / 2, height / 2]);
    if ((await page.evaluate<number>('paintedVoxels()')) < 1000) throw new Error('The peer painted nothing.');
    return { firstSlice, ...times };
  } finally {
    await electron.close();
  }
}

function timeOpening({ page }: App): Promise<number> {
  return timeClick(
    page,
    () => page.getByRole('toolbar').getByLabel('Open folder…').click(),
    'untilShown',
    '[data-view]',
  );
}

async function close(app: App): Promise<void> {
  await chooseMenuItem(app, 'close-study');
  await app.page.getByRole('heading', { name: 'Open a scan' }).waitFor();
}

async function measureCoronaries(app: App, click: PatientPoint, { report }: Bench): Promise<void> {
  const { page } = app;
  await goTo(page, click);
  await page.keyboard.press('t');
  await sceneFinished(page);
  const [place] = await onScreen(page, 'axial', [click]);
  await probe(page, 'longestTask');
  const overlay = '#view-axial canvas + canvas';
  const firstBranch = await timeClick(page, () => page.mouse.click(...place), 'untilColor', overlay, GROWING);
  report({ job: 'Window: from a click to the first branch', ours: { seconds: firstBranch } });
  await page.getByRole('treeitem').first().waitFor();
  await sceneFinished(page);
  await reportStall(page, 'tracking, until its surface shows', report);

  await page.keyboard.press('u');
  const reformat = '[aria-label="Straightened reformat"] canvas';
  await page.locator(reformat).waitFor();
  const switches: number[] = [];
  for (const name of ['LCX', 'LAD', 'LCX', 'LAD', 'LCX']) {
    const row = page.getByRole('treeitem', { name }).first();
    if ((await row.getAttribute('aria-selected')) === 'true') continue;
    await page.waitForTimeout(1000);
    switches.push(await timeClick(page, () => row.click(), 'untilChanged', reformat));
  }
  report({ job: 'Window: switch vessel', ours: { seconds: median(switches) }, note: `median of ${switches.length}` });
  await chooseMenuItem(app, 'four-views');
}

async function reportStall(page: Page, during: string, report: Bench['report']): Promise<void> {
  const seconds = await probe(page, 'longestTask');
  report({
    job: `Window: longest stall while ${during}`,
    ours: { seconds: seconds || 0.05 },
    note: seconds ? '' : 'at most: none was long enough to be recorded',
  });
}

async function memoryMb({ electron, page }: App): Promise<number> {
  await page.waitForTimeout(3000);
  const kilobytes = await electron.evaluate(({ app }) =>
    app.getAppMetrics().map(({ memory }) => memory.workingSetSize),
  );
  return kilobytes.reduce((sum, each) => sum + each) / 1024;
}

async function measureMemory(app: App, { report, large }: Bench): Promise<void> {
  const studies = large ? STUDIES.large : STUDIES.usual;
  const times: number[] = [];
  const after: string[] = [];
  for (let study = 1; study <= studies; study++) {
    times.push(await timeOpening(app));
    await app.page.locator('#view-3d [data-drawn-by]').waitFor();
    await close(app);
    if (study === 2 || study % 5 === 0) after.push(`${Math.round(await memoryMb(app))} MB after ${study}`);
  }
  report({
    job: `Window: first slice, median of ${studies} more openings`,
    ours: { seconds: median(times) },
    note: `all processes, closed: ${after.join(', ')}`,
  });
}

export default async function windowSuite(bench: Bench): Promise<void> {
  const { scratch, report } = bench;
  const grid = ['--size', '512,512,300', '--spacing', '0.35,0.35,0.42'];
  const phantom = JSON.parse(
    measureProcess([...OSTIUM, 'phantom', 'heart', ...grid, '-o', scratch, '--json'], 1).stdout,
  ) as PhantomResult;
  const app = await launchApp();
  const { page } = app;
  let ours: Interaction;
  let size: Place;
  try {
    await page.getByRole('toolbar').waitFor();
    await page.evaluate(PROBE);
    await app.answerDialogsWith(phantom.dicom);
    // As long as choosing a folder takes.
    await page.waitForTimeout(3000);
    const firstSlice = await timeOpening(app);
    await sceneFinished(page);
    const { width, height, centre } = await geometryOf(page, 'axial');
    size = [width, height];
    await page.keyboard.press('b');
    ours = { firstSlice, ...(await paintAndScroll(page, (await onScreen(page, 'axial', [centre]))[0])) };
    if ((await blobIn(page, 'axial', 'red overlay')).area < 500) throw new Error('The stroke is not on screen.');
    await measureCoronaries(app, phantom.clicks[0], bench);

    await sceneFinished(page);
    await probe(page, 'longestTask');
    await chooseMenuItem(app, 'segment');
    await page.getByRole('contentinfo').getByRole('progressbar').first().waitFor();
    await page.getByRole('contentinfo').getByRole('progressbar').first().waitFor({ state: 'detached' });
    await sceneFinished(page);
    await reportStall(page, 'segmenting, until its surface shows', report);

    await close(app);
    await measureMemory(app, bench);
  } finally {
    await app.close();
  }
  const peer = await measurePeer(scratch, phantom, size);
  const beside = (job: string, key: keyof Interaction, note: string): void =>
    report({
      job: `Window: ${job}`,
      ours: { seconds: ours[key] },
      peer: { name: 'bare Cornerstone', seconds: peer[key] },
      note,
    });
  report({
    job: 'Window: from choosing a DICOM folder to its slices',
    ours: { seconds: ours.firstSlice },
    note: `bare Cornerstone takes ${peer.firstSlice.toFixed(2)} s from voxels already in its memory`,
  });
  beside('scroll, a frame', 'scroll', 'with a mask; the display allows no less than 0.0167 s');
  beside('paint, a frame', 'paint', 'a 5 mm brush');
}
