import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PATIENT_AXES } from '../../core/geometry/grid';
import type { Grid } from '../../core/geometry/grid';
import { moved, normalized, patientPoint, perAxis } from '../../core/geometry/vec3';
import type { Vec3 } from '../../core/geometry/vec3';
import { createMask } from '../../core/image/mask';
import type { Mask } from '../../core/image/mask';
import { forEachVoxel } from '../../core/image/rows';
import { unattended } from '../../core/job';
import { seededRandom } from '../../core/random';
import { voxelsUnderBrush } from '../../workers/editing/drawing';
import { writeVolume } from '../../workers/formats/write-volume';
import { OSTIUM, measureProcess, peerScript } from '../measure';
import type { Bench } from '../measure';

const SPACING_MM = 0.4;

/** Wandering vessels. The same seed gives the same courses, so that two masks differ in width and in number. */
function vessels(size: Vec3, count: number, widening: number): Mask {
  const grid: Grid = { size, spacing: perAxis(() => SPACING_MM), origin: patientPoint(0, 0, 0), axes: PATIENT_AXES };
  const mask = createMask(grid);
  const random = seededRandom(1);
  for (let vessel = 0; vessel < count; vessel++) {
    let point = patientPoint(...perAxis((axis) => random.between(0.2, 0.8) * size[axis] * SPACING_MM));
    let heading = perAxis(random.normal);
    const path = Array.from({ length: 30 }, () => {
      heading = normalized(moved(heading, perAxis(random.normal), 0.3));
      return (point = moved(point, heading, 3));
    });
    const diameterMm = random.between(1, 4) * widening;
    forEachVoxel(
      voxelsUnderBrush(grid, { kind: 'brush', path, diameterMm, erase: false }),
      (n) => (mask.voxels[n] = 1),
    );
  }
  return mask;
}

function measure(bench: Bench, job: string, paths: string[], repeats: number): void {
  const ours = measureProcess([...OSTIUM, 'compare', ...paths, '--json'], repeats);
  const peer = measureProcess([...peerScript('compare.py'), ...paths], repeats);
  const [own, theirs] = [ours, peer].map(({ stdout }) => {
    const { jaccard, hausdorffMm } = JSON.parse(stdout) as { jaccard: number; hausdorffMm: number };
    return `JSC ${jaccard.toFixed(6)}, Hausdorff ${hausdorffMm.toFixed(2)} mm`;
  });
  const note = `${own}; the peer ${own === theirs ? 'agrees' : `has ${theirs}`}`;
  bench.report({ job, ours, peer: { name: 'SimpleITK, overlap and Hausdorff only', ...peer }, note });
}

export default async function comparison(bench: Bench): Promise<void> {
  const real = join(process.env.OSTIUM_TEST_DATA ?? '', 'angio/masks-only-topcow-mr001');
  if (existsSync(real)) {
    measure(
      bench,
      'Every score, real masks, 508×585×189',
      [join(real, 'algorithm.nii.gz'), join(real, 'reference.nii.gz')],
      3,
    );
  }
  const cases: { size: Vec3; count: number }[] = [{ size: [400, 400, 200], count: 40 }];
  if (bench.large) cases.push({ size: [800, 800, 500], count: 400 });
  for (const { size, count } of cases) {
    const paths = ['result', 'reference'].map((name) => join(bench.scratch, `${name}.nii.gz`));
    await writeVolume(paths[0], vessels(size, 0.9 * count, 1.15), unattended);
    await writeVolume(paths[1], vessels(size, count, 1), unattended);
    measure(bench, `Every score, generated vessels, ${size.join('×')}`, paths, count > 40 ? 1 : 3);
  }
}
