import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Vec3 } from '../../core/geometry/vec3';
import type { Mask } from '../../core/image/mask';
import { mean } from '../../core/statistics';
import { unattended } from '../../test/support/context';
import { writeVolume } from '../../workers/io/scans/write-volume';
import { jaccardOfFiles, OSTIUM, measureProcess, peerScript } from '../measure';
import type { Bench } from '../measure';
import { vesselMask } from '../vessel-masks';

type Scores = Record<'jaccard' | 'hausdorffMm', number>;

const PEER_CAP_SECONDS = 60;
const LABELS = 13;

function measure(bench: Bench, job: string, paths: string[], peerOptions: string[] = []): void {
  const ours = measureProcess([...OSTIUM, 'compare', ...paths, '--json']);
  const peer = measureProcess([...peerScript('compare.py'), ...paths, ...peerOptions], 3, PEER_CAP_SECONDS);
  const [own, theirs] = [ours, peer].map(({ stdout, stopped }) => {
    if (stopped) return 'not finished';
    const scores = JSON.parse(stdout) as Scores & { labels?: Scores[] };
    const [jaccard, hausdorffMm] = (['jaccard', 'hausdorffMm'] as const).map((key) =>
      mean((scores.labels ?? [scores]).map((each) => each[key])),
    );
    return `JSC ${jaccard.toFixed(6)}, Hausdorff ${hausdorffMm.toFixed(2)} mm`;
  });
  const note = `${own}; the peer ${own === theirs ? 'agrees' : `has ${theirs}`}`;
  bench.report({ job, ours, peer: { name: 'SimpleITK, overlap and Hausdorff only', ...peer }, note });
}

function measureRaters({ scratch, report }: Bench, job: string, paths: string[]): void {
  const [own, theirs] = ['ours', 'peer'].map((name) => join(scratch, `${name}.nii.gz`));
  const ours = measureProcess([...OSTIUM, 'raters', ...paths, '--method', 'staple', '-o', own]);
  const peer = measureProcess([...peerScript('raters.py'), theirs, ...paths], 3, PEER_CAP_SECONDS / 3);
  const note = peer.stopped ? undefined : `JSC of the two consensuses ${jaccardOfFiles(own, theirs).toFixed(3)}`;
  report({ job, ours, peer: { name: 'SimpleITK, STAPLE only', ...peer }, note });
}

/** Gives each slab of the mask a label of its own. */
function inSlabs({ grid, voxels }: Mask): Mask {
  return { grid, voxels: voxels.map((value, n) => value * (1 + Math.floor((LABELS * n) / voxels.length))) };
}

export default async function comparison(bench: Bench): Promise<void> {
  const real = join(process.env.OSTIUM_TEST_DATA ?? '', 'angio/masks-only-topcow-mr001');
  if (existsSync(real)) {
    measure(bench, 'Every score, real masks, 508×585×189', [
      join(real, 'algorithm.nii.gz'),
      join(real, 'reference.nii.gz'),
    ]);
  }
  const maps = ['result', 'reference'].map((name) => join(bench.scratch, `${name}-labels.nii.gz`));
  await writeVolume(maps[0], inSlabs(vesselMask([256, 256, 130], 36, 1.15)), unattended);
  await writeVolume(maps[1], inSlabs(vesselMask([256, 256, 130], 40, 1)), unattended);
  measure(bench, `Every score of ${LABELS} labels, generated vessels, 256×256×130`, maps, ['--labels']);
  const cases: { size: Vec3; count: number }[] = [{ size: [400, 400, 200], count: 40 }];
  if (bench.large) cases.push({ size: [800, 800, 500], count: 400 });
  for (const { size, count } of cases) {
    const paths = ['result', 'reference'].map((name) => join(bench.scratch, `${name}.nii.gz`));
    await writeVolume(paths[0], vesselMask(size, 0.9 * count, 1.15), unattended);
    await writeVolume(paths[1], vesselMask(size, count, 1), unattended);
    measure(bench, `Every score, generated vessels, ${size.join('×')}`, paths);
    const third = join(bench.scratch, 'third.nii.gz');
    await writeVolume(third, vesselMask(size, count, 0.85), unattended);
    measureRaters(bench, `\`raters\`, three masks of ${size.join('×')}`, [...paths, third]);
  }
}
