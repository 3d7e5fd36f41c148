import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { App } from '../../test/e2e/app';

const SAMPLE_MS = 100;

/** Of all of the app's processes together. Memory that they share counts for each. */
export interface Usage {
  mb: number;
  peakMb: number;
  cpuSeconds: number;
}

/** What it gives stays up to date. The main process prints the samples, since asking it for each is slow. */
export async function watchUsage({ electron }: App): Promise<Usage> {
  const usage: Usage = { mb: 0, peakMb: 0, cpuSeconds: 0 };
  const lines = createInterface(electron.process().stdout as Readable).on('line', (line) => {
    if (!line.startsWith('[{')) return;
    const processes = JSON.parse(line) as Electron.ProcessMetric[];
    usage.mb = processes.reduce((sum, { memory }) => sum + memory.workingSetSize / 1024, 0);
    usage.peakMb = Math.max(usage.peakMb, usage.mb);
    usage.cpuSeconds = processes.reduce((sum, { cpu }) => sum + (cpu.cumulativeCPUUsage ?? 0), 0);
  });
  await electron.evaluate(({ app }, ms) => {
    setInterval(() => process.stdout.write(`${JSON.stringify(app.getAppMetrics())}\n`), ms).unref();
  }, SAMPLE_MS);
  await once(lines, 'line');
  return usage;
}
