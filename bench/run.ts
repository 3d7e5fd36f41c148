/** `npm run bench -- [suite...] [--usual]` runs `bench/suites/*.ts`. `--usual` leaves out the large inputs. */
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Bench, Cost, Row } from './measure';

const { values, positionals } = parseArgs({ options: { usual: { type: 'boolean' } }, allowPositionals: true });
const suites = readdirSync(join(import.meta.dirname, 'suites')).map((file) => basename(file, '.ts'));

function describeCost({ seconds, peakMb }: Cost): string {
  return `${seconds.toPrecision(3)} s${peakMb === undefined ? '' : `, ${Math.round(peakMb)} MB`}`;
}

function report({ job, ours, peer, note = '' }: Row): void {
  const beside = peer ? `${peer.name}: ${describeCost(peer)} | ${(peer.seconds / ours.seconds).toFixed(1)}×` : ' | ';
  console.log(`| ${job} | ${describeCost(ours)} | ${beside} | ${note} |`);
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}\n`);
console.log('| Job | Ostium | Peer | Speed-up | Note |\n|---|---|---|---|---|');
for (const name of positionals.length > 0 ? positionals : suites) {
  const suite = (await import(`./suites/${name}.ts`)) as { default: (bench: Bench) => void | Promise<void> };
  const scratch = mkdtempSync(join(tmpdir(), 'ostium-bench-'));
  try {
    await suite.default({ scratch, large: !values.usual, report });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
