/** Every feature through the real window, on software graphics. It needs a display. */
import { unattended } from '../../test/support/context';
import { PHANTOM_KINDS } from '../../workers/phantoms/kinds';
import type { Bench } from '../measure';
import { measureAneurysm, measureComparing, measureSegmenting } from '../window/angiograms';
import { measureCoronaries } from '../window/coronaries';
import { measureExports, measureReport } from '../window/exporting';
import { measureMaskTree } from '../window/reading';
import { writeScan } from '../window/scans';
import { TimedApp } from '../window/timed-app';
import { measureReopening, measureViewing, open } from '../window/viewing';

const REOPENINGS = 8;

export default async function windowSuite(bench: Bench): Promise<void> {
  // Ten times 190 slices is just within the limit of size.
  const heart = await PHANTOM_KINDS.heart({ size: [512, 512, 190] }, unattended);
  const head = await PHANTOM_KINDS.head({}, unattended);
  for (const copies of bench.large ? [1, 10] : [1]) {
    await TimedApp.run(await writeScan(bench.scratch, 'heart', heart, copies), bench, async (timed) => {
      await measureViewing(timed, { withPeer: copies === 1 });
      // Ten hearts in a stack are taken for no heart. The suite of the moving heart reads a large one.
      if (copies > 1) return;
      await measureCoronaries(timed);
      await measureReport(timed);
      await measureReopening(timed, REOPENINGS);
    });
    await TimedApp.run(await writeScan(bench.scratch, 'head', head, copies), bench, async (timed) => {
      await open(timed);
      await timed.settle();
      await measureSegmenting(timed);
      await measureExports(timed);
      await measureComparing(timed);
      await measureAneurysm(timed);
      // The tree of ten heads is past the limit of branches.
      if (copies === 1) await measureMaskTree(timed);
    });
  }
}
