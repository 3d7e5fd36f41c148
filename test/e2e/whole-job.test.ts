import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { nearestOnLine } from '../../core/geometry/polyline';
import { moved } from '../../core/geometry/vec3';
import { countInRuns } from '../../core/image/runs';
import { ostiumJson } from '../support/command';
import { hasTestData, testData } from '../support/data';
import { scratchFolder } from '../support/scratch';
import { launchApp } from './app';
import type { App } from './app';
import { button, expectMessage, exportedRuns, openFolder, segmentationNames } from './steps';
import { clickAt, dragThrough, goTo, scanShown, sceneFinished, showPanel, viewElement } from './views';

const scratch = scratchFolder();
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
let app: App;

const shownJsc = async () => Number(await app.page.getByRole('status', { name: 'JSC', exact: true }).textContent());
const oneSegmentation = () => expect.poll(() => segmentationNames(app), { timeout: 120_000 }).toHaveLength(1);

async function openSample(name: RegExp, kind: string) {
  await button(app, name).click();
  await scanShown(app.page);
  const samples = join(app.dataFolder, 'samples');
  return join(
    samples,
    readdirSync(samples).find((folder) => folder.startsWith(kind)),
  );
}

async function open(path: string) {
  await openFolder(app, path);
  await scanShown(app.page);
}

beforeAll(async () => {
  app = await launchApp();
});

afterEach(async () => {
  await app.page.keyboard.press('ControlOrMeta+w');
  await button(app, /Sample heart/).waitFor();
  expect(app.pageErrors).toEqual([]);
});

afterAll(() => app.close());

test('a newcomer tracks the sample heart, corrects it, scores it and exports it', async () => {
  const { page } = app;
  const sample = await openSample(/Sample heart/, 'heart');
  const { clicks } = readJson(join(sample, 'truth.json'));
  for (const view of ['axial', 'coronal', 'sagittal', '3d'] as const) {
    expect(await viewElement(page, view).isVisible()).toBe(true);
  }

  await button(app, 'Track an artery').click();
  await clickAt(page, 'axial', clicks[0]);
  await oneSegmentation();
  await showPanel(page, 'Compare');
  await button(app, 'Use the sample’s truth').click();
  await expect.poll(shownJsc).toBeGreaterThan(0.4);
  await clickAt(page, 'axial', clicks[1]);
  await showPanel(page, 'Compare');
  await expect.poll(shownJsc, { timeout: 120_000 }).toBeGreaterThan(0.8);
  await sceneFinished(page);
  const tracked = await shownJsc();

  const stroke = [moved(clicks[0], [0, 20, 0]), moved(clicks[0], [20, 25, 0])];
  await goTo(page, clicks[0]);
  await button(app, 'Brush').click();
  await dragThrough(page, 'axial', stroke);
  await expect.poll(shownJsc).toBeLessThan(tracked);
  await button(app, 'Eraser').click();
  await dragThrough(page, 'axial', stroke);
  await expect.poll(shownJsc).toBeCloseTo(tracked, 3);
  await button(app, /^Undo/).click();
  await expect.poll(shownJsc).toBeLessThan(tracked);
  await button(app, /^Undo/).click();
  await expect.poll(shownJsc).toBe(tracked);

  await exportedRuns(app, join(scratch, 'lumen.nii.gz'));
  expect(ostiumJson('compare', join(scratch, 'lumen.nii.gz'), join(sample, 'truth.nii.gz')).jaccard).toBeCloseTo(
    tracked,
    4,
  );
});

test('a newcomer segments the sample brain with one button', async () => {
  const sample = await openSample(/Sample brain/, 'brain');
  await button(app, 'Segment vessels').click();
  await oneSegmentation();
  await exportedRuns(app, join(scratch, 'brain.nii.gz'));
  expect(ostiumJson('compare', join(scratch, 'brain.nii.gz'), join(sample, 'truth.nii.gz')).jaccard).toBeGreaterThan(
    0.75,
  );
});

describe.skipIf(!hasTestData)('on real scans', () => {
  test('one click in a calcified left main gives the LAD', async () => {
    const { points } = readJson(testData('cta/chest-calcified/landmarks.json'));
    await open(testData('cta/chest-calcified/dicom'));
    await button(app, 'Track an artery').click();
    await clickAt(app.page, 'axial', moved(points.LM_3mm.lps_mm, [0, -140, 0]));
    await expectMessage(app, /no (vessel|artery)|not in/i);
    await clickAt(app.page, 'axial', points.LM_3mm.lps_mm);
    await oneSegmentation();
    const lumen = await exportedRuns(app, join(scratch, 'calcified.nii.gz'));
    const [{ spacing }] = ostiumJson('info', join(scratch, 'calcified.nii.gz')).series;
    expect(countInRuns(lumen) * spacing[0] * spacing[1] * spacing[2]).toBeLessThan(8000);

    await button(app, 'Centrelines…').click();
    await app.answerDialogsWith(join(scratch, 'tree.json'));
    await button(app, 'Save…').click();
    await expect.poll(() => readdirSync(scratch)).toContain('tree.json');
    const { branches } = readJson(join(scratch, 'tree.json'));
    for (const { lps_mm } of [points.LAD_prox, points.LAD_mid]) {
      expect(Math.min(...branches.map((branch) => nearestOnLine(branch.points, lps_mm).distanceMm))).toBeLessThan(3);
    }
  });

  test('the circle of Willis takes between 2% and 12% of its scan', async () => {
    await open(testData('angio/tof-topcow-roi/image.mha'));
    await button(app, 'Segment vessels').click();
    await oneSegmentation();
    const vessels = await exportedRuns(app, join(scratch, 'willis.nii.gz'));
    const [{ size }] = ostiumJson('info', testData('angio/tof-topcow-roi/image.mha')).series;
    expect(countInRuns(vessels) / (size[0] * size[1] * size[2])).toSatisfy((share) => share > 0.02 && share < 0.12);
  });

  test("a network's mask scores against the manual one as SimpleITK has it", async () => {
    const mask = (name: string) => testData('angio/masks-only-topcow-mr001', `${name}.nii.gz`);
    await open(mask('reference'));
    await showPanel(app.page, 'Compare');
    await app.answerDialogsWith(mask('reference'));
    await button(app, 'Load reference…').click();
    await button(app, 'Load result…').waitFor();
    await app.answerDialogsWith(mask('algorithm'));
    await button(app, 'Load result…').click();
    await expect.poll(shownJsc).toBe(0.5485);
  });
});
