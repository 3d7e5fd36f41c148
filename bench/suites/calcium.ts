/** We know of no open tool that scores calcium with no click, so these rows have no peer. It needs a display. */
import type { Vec3 } from '../../core/geometry/vec3';
import { plainHeart } from '../../test/workers/cardiac/calcium/plain-heart';
import { measureProcess, OSTIUM } from '../measure';
import type { Bench } from '../measure';
import { measureCalcium } from '../window/reading';
import { writeScan } from '../window/scans';
import { TimedApp } from '../window/timed-app';
import { open } from '../window/viewing';

async function measure(bench: Bench, size: Vec3): Promise<void> {
  const { phantom, ballScore } = await plainHeart({ size });
  const scan = await writeScan(bench.scratch, 'calcium scan', phantom, 1);
  const ours = measureProcess([...OSTIUM, 'calcium', scan.dicom, '--json']);
  const { agatston } = JSON.parse(ours.stdout) as { agatston: number };
  const note = `Agatston ${agatston.toFixed(0)} of ${(2 * ballScore).toFixed(0)}`;
  bench.report({ job: `\`calcium\`, ${size.join('×')}`, ours, note });
  await TimedApp.run(scan, bench, async (timed) => {
    await open(timed);
    await timed.settle();
    await measureCalcium(timed);
  });
}

export default async function calcium(bench: Bench): Promise<void> {
  await measure(bench, [512, 512, 42]);
  if (bench.large) await measure(bench, [512, 512, 420]);
}
