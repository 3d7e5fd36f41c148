import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { showPanel } from '../../test/e2e/views';
import type { TimedApp } from './timed-app';

const EXPORTS = [
  { subject: 'Segmentation…', format: 'NIfTI', file: 'mask.nii.gz' },
  { subject: 'Segmentation…', format: 'DICOM SEG', file: 'seg.dcm' },
  { subject: 'Surface…', format: 'STL', file: 'surface.stl' },
];

async function timeSaving(timed: TimedApp, job: string, file: string, button: Locator): Promise<void> {
  await timed.app.answerDialogsWith(join(timed.bench.scratch, file));
  await timed.job(job, () => timed.press(() => button.click(), 'untilShown', '[role=status]', `Saved ${file}`));
}

export async function measureExports(timed: TimedApp): Promise<void> {
  const { page } = timed;
  await showPanel(page, 'Export');
  for (const { subject, format, file } of EXPORTS) {
    await page.getByRole('button', { name: subject }).click();
    await page.getByRole('radio', { name: format, exact: true }).check();
    await timeSaving(timed, `export as ${format}`, file, page.getByRole('button', { name: 'Save…' }));
  }
}

export async function measureReport(timed: TimedApp): Promise<void> {
  await showPanel(timed.page, 'Export');
  await timeSaving(
    timed,
    'save the report',
    'report.pdf',
    timed.page.getByRole('button', { name: 'Save report as PDF…' }),
  );
}
