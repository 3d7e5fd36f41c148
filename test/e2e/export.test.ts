import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runsOf } from '../../core/image/runs';
import { unattended } from '../../core/job';
import { readSegments } from '../../workers/contours/read-segments';
import { writeSegments } from '../../workers/contours/write-segments';
import type { Scan } from '../../workers/formats/scan';
import { obliqueGrid } from '../support/oblique';
import { scratchFolder } from '../support/scratch';
import { awkwardSegments, dicomScan } from '../support/segments';
import { launchApp } from './app';
import type { App } from './app';
import { scanShown, showPanel } from './views';

const folder = scratchFolder();
const at = (name: string) => join(folder, name);
let app: App;
let scan: Scan;
const button = (name: string) => app.page.getByRole('button', { name, exact: true });

beforeAll(async () => {
  scan = await dicomScan(at('scan'), obliqueGrid);
  const other = await dicomScan(at('other'), obliqueGrid, 2);
  await writeSegments(at('other.dcm'), awkwardSegments(other.volume.grid), { scan: other }, unattended);
  app = await launchApp({ open: at('scan') });
  await scanShown(app.page);
  await showPanel(app.page, 'Export');
});

afterAll(async () => {
  await app.close();
  expect(app.pageErrors).toEqual([]);
});

test('contours of another frame of reference come in only when the user says so', async () => {
  await app.answerDialogsWith(at('other.dcm'));
  await button('Import contours…').click();
  await button('Cancel').click();
  expect(await button('Segmentation…').isDisabled()).toBe(true);
  await button('Import contours…').click();
  await button('Overlay anyway').click();
  await expect.poll(() => button('Segmentation…').isEnabled()).toBe(true);
});

test('the chosen segmentations go out as an RTSTRUCT of the open scan', async () => {
  await button('Segmentation…').click();
  const dialog = app.page.getByRole('dialog', { name: 'Export' });
  for (const box of await dialog.getByRole('checkbox').all()) await box.check();
  await dialog.getByRole('checkbox', { name: /aneurysm/ }).uncheck();
  await dialog.getByRole('radio', { name: 'DICOM RTSTRUCT' }).check();
  await app.answerDialogsWith(at('out.dcm'));
  await button('Save…').click();
  await expect.poll(() => existsSync(at('out.dcm'))).toBe(true);
  const [tube, , dots] = awkwardSegments(scan.volume.grid);
  const summary = ({ name, color, mask }: typeof tube) => [name, color, runsOf(mask.voxels)];
  expect((await readSegments(at('out.dcm'), { scan }, unattended)).map(summary)).toEqual([tube, dots].map(summary));
  expect(String(readFileSync(at('out.dcm')))).toContain('RTSTRUCT');
});

test('a source file is never the target', async () => {
  const before = readFileSync(scan.files[0]);
  await button('Segmentation…').click();
  await app.answerDialogsWith(scan.files[0]);
  await button('Save…').click();
  await app.page.getByRole('alert').filter({ hasText: 'one of the source files' }).waitFor();
  expect(readFileSync(scan.files[0])).toEqual(before);
});
