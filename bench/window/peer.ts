/** A bare Cornerstone3D page with one volume viewport and its brush. */
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { build } from 'vite';
import { SANDBOX_FLAGS, SOFTWARE_GL_FLAGS } from '../../scripts/electron-flags';
import { findElectron } from '../../scripts/find-electron';
import { measureProcess, OSTIUM } from '../measure';
import { installProbe, timeScroll, timeStroke } from './probe';
import type { Place } from './probe';
import type { BenchScan } from './scans';

const PEER = join(import.meta.dirname, '../peers/cornerstone');

/** In seconds. */
export type PeerTimes = Record<'firstSlice' | 'paint' | 'scroll', number>;

export async function measurePeer(
  scratch: string,
  { dicom, grid }: BenchScan,
  [width, height]: Place,
): Promise<PeerTimes> {
  const outDir = join(scratch, 'peer');
  await build({
    configFile: false,
    root: PEER,
    base: './',
    logLevel: 'error',
    worker: { format: 'es' },
    build: { outDir },
  });
  measureProcess([...OSTIUM, 'convert', dicom, '-o', join(scratch, 'scan.mhd')], 1);
  const flags = [`--user-data-dir=${join(scratch, 'peer-data')}`, ...SANDBOX_FLAGS, ...SOFTWARE_GL_FLAGS];
  const electron = await _electron.launch({
    executablePath: findElectron(),
    args: [join(PEER, 'main.js'), ...flags, join(outDir, 'index.html')],
  });
  try {
    const page = await electron.firstWindow();
    await page.locator('input').setInputFiles(join(scratch, 'scan.mhd.raw'));
    await installProbe(page);
    const firstSlice = (await page.evaluate<number>(`show(${JSON.stringify(grid)}, ${width}, ${height})`)) / 1000;
    const paint = await timeStroke(page, [width / 2, height / 2]);
    const scroll = await timeScroll(page, [width / 2, height / 2]);
    if ((await page.evaluate<number>('paintedVoxels()')) < 1000) throw new Error('The peer painted nothing.');
    return { firstSlice, paint, scroll };
  } finally {
    await electron.close();
  }
}
