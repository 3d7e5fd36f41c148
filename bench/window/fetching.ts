import { launchApp } from '../../test/e2e/app';
import { installProbe, probe, timePress } from './probe';

/** From pressing Fetch until the archive's only study is listed in the library. */
export async function timeFetchInWindow(address: string): Promise<{ seconds: number; stallSeconds: number }> {
  const app = await launchApp();
  try {
    const { page, electron } = app;
    const press = (name: string): Promise<void> => page.getByRole('button', { name, exact: true }).first().click();
    await page.getByText('Study library').click();
    await installProbe(page);
    await page.getByRole('tab', { name: 'Archives' }).click();
    await press('Add archive…');
    await page.getByLabel('Address').fill(address);
    await electron.evaluate(({ dialog }) => {
      dialog.showMessageBox = () => Promise.resolve({ response: 1, checkboxChecked: false });
    });
    await press('Save and test');
    await page.getByText('The archive answered in').waitFor();
    await page.getByLabel('Patient', { exact: true }).fill('Benchmark');
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Fetch study' }).waitFor();
    await probe(page, 'longestTask');
    const seconds = await timePress(page, () => press('Fetch study'), 'untilShown', '[role=dialog] .choice');
    return { seconds, stallSeconds: await probe(page, 'longestTask') };
  } finally {
    await app.close();
  }
}
