/** A coronary read of one simulated patient, through the command and then the window. It needs a display. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { max } from 'd3-array';
import type { Vec3 } from '../../core/geometry/vec3';
import { pool, unattended } from '../../test/support/context';
import { openScanHeaders } from '../../workers/io/scans/open';
import { readSegmentSet } from '../../workers/io/segmentations/read-segments';
import { readTree } from '../../workers/io/trees/read-tree';
import { phantomJob } from '../../workers/operations/phantom';
import { measureProcess, OSTIUM, peerScript } from '../measure';
import type { Bench } from '../measure';
import { diceOf } from '../validation/heart/overlap';
import { measureReading } from '../window/reading';
import { TimedApp } from '../window/timed-app';
import { open } from '../window/viewing';

const LEFT_HEART = [2, 3, 6];

/** For the left atrium, the left ventricle and the aorta, the Dice of the label that fits best, whatever its number. */
async function bestDice(labels: string, truth: string): Promise<string> {
  const [result, reference] = await Promise.all([labels, truth].map((path) => readSegmentSet(path, {}, unattended)));
  return reference.segments
    .filter(({ number }) => LEFT_HEART.includes(number))
    .map(({ runs }) => (max(result.segments, (segment) => diceOf(segment.runs, runs)) ?? 0).toFixed(2))
    .join(', ');
}

async function measurePatient(bench: Bench, size: Vec3): Promise<void> {
  const [output, shape] = [join(bench.scratch, 'patient'), size.join('×')];
  const at = (name: string): string => join(output, name);
  const request = { kind: 'cohort-heart', output, size, seed: 11, travelMm: 14 };
  const { dicom, truth, truthTree = '', truthChambers = '', clicks } = await phantomJob(request, unattended);
  await pool.renewThreads();
  const [own, theirs] = [at('ours.nii.gz'), at('peer.nii.gz')];
  bench.report({
    job: `\`heart\`, ${shape}`,
    ours: measureProcess([...OSTIUM, 'heart', dicom, '-o', own]),
    peer: {
      name: 'SimpleITK, a watershed that names nothing',
      ...measureProcess([...peerScript('chambers.py'), dicom, theirs]),
    },
    note: `Dice of LA, LV and aorta ${await bestDice(own, truthChambers)}; the peer's ${await bestDice(theirs, truthChambers)}`,
  });

  const { branches } = await readTree(truthTree, console.warn);
  const rca = branches.find(({ name }) => name === 'RCA')?.points ?? [];
  const ends = [rca[0], rca[Math.floor(0.7 * rca.length)]].map((point) => `--point=${point.join()}`);
  const commands = {
    '`correct-motion`': ['correct-motion', dicom, '-o', at('corrected.nii')],
    '`track`': ['track', dicom, '--tree', at('tree.json')],
    '`analyze --dicom`': ['analyze', dicom, '--tree', at('tree.json'), '--dicom', at('results')],
    '`centreline` through two points': ['centreline', dicom, ...ends, '--tree', at('line.json')],
    '`centreline` of the true mask': ['centreline', truth, '--tree', at('lines.json')],
  };
  for (const [job, command] of Object.entries(commands)) {
    // Results are never written over.
    const ours = measureProcess([...OSTIUM, ...command], command.includes('--dicom') ? 1 : 2);
    bench.report({ job: `${job}, a moving heart of ${shape}`, ours });
  }

  const { info: grid } = await openScanHeaders(dicom, undefined, unattended);
  const scan = { name: `moving heart of ${shape}`, grid, dicom, truth, click: clicks[0] };
  await TimedApp.run(scan, bench, async (timed) => {
    await open(timed);
    await timed.settle();
    await measureReading(timed, rca);
  });
  rmSync(output, { recursive: true });
}

export default async function movingHeart(bench: Bench): Promise<void> {
  await measurePatient(bench, [368, 368, 208]);
  if (bench.large) await measurePatient(bench, [800, 800, 440]);
}
