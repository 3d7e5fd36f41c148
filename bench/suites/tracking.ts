import { basename, join } from 'node:path';
import type { Vec3 } from '../../core/geometry/vec3';
import { pool, unattended } from '../../test/support/context';
import { openScan } from '../../workers/io/scans/open';
import { phantomJob } from '../../workers/operations/phantom';
import { trackArteries } from '../../workers/operations/track';
import { jaccardOfFiles, measureProcess, OSTIUM, peerScript } from '../measure';
import type { Bench } from '../measure';
import { realHearts } from '../validation/tracking/cases';

async function measureHeart(bench: Bench, size: Vec3, hasPeers: boolean): Promise<void> {
  const output = join(bench.scratch, size.join('-'));
  const { dicom, truth, truthTree = '', clicks } = await phantomJob({ kind: 'heart', output, size }, unattended);
  await pool.renewThreads();
  const [mask, seeds] = [join(output, 'lumen.nii.gz'), clicks.map((click) => click.join())];
  const track = [...OSTIUM, 'track', dicom, '-o', mask, '--tree', join(output, 'tree.json')];
  const unclicked = measureProcess(track);
  bench.report({
    job: `Track both trees with no click, ${size.join('×')}`,
    ours: unclicked,
    note: `JSC ${jaccardOfFiles(mask, truth).toFixed(2)}`,
  });

  const job = `Track both trees from two clicks, ${size.join('×')}`;
  const ours = measureProcess([...track, ...seeds.map((seed) => `--seed=${seed}`)]);
  const note = `JSC ${jaccardOfFiles(mask, truth).toFixed(2)}`;
  if (!hasPeers) return bench.report({ job, ours, note });
  const flood = measureProcess([...peerScript('vesselness.py'), dicom, mask, ...seeds], 1);
  bench.report({
    job,
    ours,
    peer: { name: 'SimpleITK vesselness and flood fill', ...flood },
    note: `${note}; the peer's ${jaccardOfFiles(mask, truth).toFixed(2)}`,
  });
  const { stdout } = measureProcess(
    [...peerScript('centrelines.py', process.env.OSTIUM_VMTK_PYTHON), truth, truthTree],
    1,
  );
  const seconds = Number(/seconds=(.*?);/.exec(stdout)?.[1]);
  bench.report({
    job,
    ours,
    peer: { name: "VMTK's centreline step alone", seconds },
    note: 'VMTK is given the true mask and every tip',
  });
}

/** As the window does it, on threads that have compiled nothing yet. */
async function measureRealHeart(bench: Bench, folder: string): Promise<void> {
  await pool.renewThreads();
  const started = performance.now();
  let shown: number | undefined;
  const scan = await openScan(join(folder, 'image.nii'), undefined, unattended);
  await trackArteries(scan, { seeds: [], onGrowth: () => (shown ??= performance.now()) }, unattended);
  bench.report({
    job: `From opening real heart ${basename(folder)} to named arteries`,
    ours: { seconds: (performance.now() - started) / 1000 },
    note: `The first branch shows after ${(((shown ?? NaN) - started) / 1000).toFixed(2)} s`,
  });
}

export default async function tracking(bench: Bench): Promise<void> {
  await measureHeart(bench, [300, 300, 250], true);
  await measureHeart(bench, [512, 512, 400], false);
  if (bench.large) await measureHeart(bench, [680, 680, 490], false);
  for (const folder of realHearts()) await measureRealHeart(bench, folder);
  await pool.renewThreads();
}
