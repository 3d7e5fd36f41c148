/** A moving heart, from no click to its results, and a calcium scan. */
import { join } from 'node:path';
import type { PatientPoint } from '../../core/geometry/vec3';
import { clickAt, goTo, showPanel } from '../../test/e2e/views';
import type { TimedApp } from './timed-app';

const FINDINGS = 'table[aria-label=Findings]';
const ARTERIES = '[role=tree]';

function pressOf({ page }: TimedApp, name: string): () => Promise<void> {
  return () => page.getByRole('button', { name, exact: true }).last().click();
}

/** `rca` is the true line. */
export async function measureReading(timed: TimedApp, rca: readonly PatientPoint[]): Promise<void> {
  const { page, app, bench } = timed;
  const along = (share: number): PatientPoint => rca[Math.round(share * (rca.length - 1))];
  const undo = (): Promise<void> => page.keyboard.press('ControlOrMeta+z');
  await showPanel(page, 'Segment');
  await timed.job('from no click to the findings, motion included', () =>
    timed.press(pressOf(timed, 'Find both trees'), 'untilShown', FINDINGS),
  );
  await goTo(page, along(0.35));
  await timed.job('flip the motion correction', () =>
    timed.presses(6, () => page.keyboard.press('Shift+C'), '#view-axial canvas'),
  );
  await timed.job('grade a finding', () =>
    timed.presses(4, (n) => page.keyboard.press(n % 2 ? '3' : '5'), '[role=status][aria-label=Category]'),
  );
  await timed.job('preview the report', () =>
    timed.press(pressOf(timed, 'Report…'), 'untilShown', '[role=dialog] canvas, [role=dialog] img'),
  );
  await page.keyboard.press('Escape');

  await showPanel(page, 'Export');
  await pressOf(timed, 'Results as DICOM…')();
  const folder = `results-${timed.scan.grid.size.join('-')}`;
  await app.answerDialogsWith(join(bench.scratch, folder));
  await timed.job('save the results as DICOM', () =>
    timed.press(pressOf(timed, 'Save…'), 'untilShown', '[role=status]', `Saved ${folder}`),
  );

  await showPanel(page, 'Segment');
  await page.getByRole('treeitem', { name: 'RCA' }).first().click();
  await timed.job('delete the RCA', () => timed.press(pressOf(timed, 'Delete the branch'), 'untilChanged', ARTERIES));
  await pressOf(timed, 'Trace a path')();
  await clickAt(page, 'axial', along(0.02));
  await goTo(page, along(0.7));
  await timed.settle();
  await timed.job('add the path through two clicks', async () => {
    const finish = (): Promise<void> => clickAt(page, 'axial', along(0.7)).then(() => page.keyboard.press('Enter'));
    return timed.press(finish, 'untilChanged', ARTERIES);
  });
  await timed.job('undo that', () => timed.press(undo, 'untilChanged', ARTERIES));
}

export async function measureCalcium(timed: TimedApp): Promise<void> {
  await showPanel(timed.page, 'Segment');
  await timed.job('score calcium', () =>
    timed.press(pressOf(timed, 'Score calcium'), 'untilShown', 'dd[aria-label="Agatston score"]'),
  );
}

export async function measureMaskTree(timed: TimedApp): Promise<void> {
  await showPanel(timed.page, 'Segment');
  await timed.page.getByLabel('The mask to take centrelines from').selectOption({ label: 'Vessels' });
  await timed.job('find the centrelines of the mask', () =>
    timed.press(pressOf(timed, 'Centrelines of'), 'untilShown', '[role=treeitem]'),
  );
}
