import { indexOfOffset, toPatient } from '../../../core/geometry/grid';
import type { Grid } from '../../../core/geometry/grid';
import { moved, norm, perAxis } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { Matter, probeOf, REMODELLING_MM, WALL_MM } from './artery-matter';
import type { Probe } from './artery-matter';
import { surroundingsOf } from './canvas';
import type { Canvas } from './canvas';
import { FINE_STEP_MM } from './courses';
import type { Artery } from './disease';
import { LABELS } from './tissues';

const SAMPLE_STEP_MM = 0.18;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Places spread through a voxel, each at its own moment: x, y, z, then the x and y of a unit smear at that moment. */
function samplesOf({ spacing, axes }: Grid): Float64Array {
  const counts = perAxis((axis) => Math.ceil(spacing[axis] / SAMPLE_STEP_MM));
  const samples = Array.from({ length: counts[0] * counts[1] * counts[2] }, (_, n) => {
    const cell = [n % counts[0], Math.floor(n / counts[0]) % counts[1], Math.floor(n / (counts[0] * counts[1]))];
    const place = axes.reduce(
      (sum: Vec3, axis, a) => moved(sum, axis, ((cell[a] + 0.5) / counts[a] - 0.5) * spacing[a]),
      [0, 0, 0],
    );
    // A path that bends, and on which the artery lingers in the middle, smears it into a crescent.
    const moment = 2 * ((n * GOLDEN_RATIO) % 1) - 1;
    const travel = 0.5 * moment * (0.6 + 0.4 * moment ** 2);
    return [...place, travel, 1.8 * (travel ** 2 - 0.06)];
  });
  return Float64Array.from(samples.flat());
}

/** Paints the arteries by sampling each voxel near one many times, so that their calibre is right far below a voxel. */
export function paintArteries(
  { grid, values, labels }: Canvas,
  arteries: readonly Artery[],
  enhancement: number,
): void {
  const nearby = new Map<number, { probe: Probe; point: number; smearMm: number }[]>();
  for (const artery of arteries) {
    const isDiseased = (n: number): boolean =>
      artery.plaques.some(({ index, lengthMm }) => Math.abs(n - index) * FINE_STEP_MM < lengthMm / 2 + 1);
    const reachMm = (n: number): number =>
      WALL_MM + norm(grid.spacing) / 2 + 0.6 * artery.smearMm[n] + (isDiseased(n) ? REMODELLING_MM : 0);
    const surroundings = surroundingsOf(grid, artery, reachMm, 4);
    if (surroundings.size === 0) continue;
    const probe = probeOf(artery);
    for (const [offset, { point }] of surroundings) {
      nearby.set(offset, [...(nearby.get(offset) ?? []), { probe, point, smearMm: artery.smearMm[point] }]);
    }
  }

  const samples = samplesOf(grid);
  const found = { valueHu: 0 };
  for (const [offset, candidates] of nearby) {
    const [x, y, z] = toPatient(grid, indexOfOffset(grid, offset));
    const inAorta = labels[offset] === LABELS.aorta;
    let sum = 0;
    for (let n = 0; n < samples.length; n += 5) {
      let winner: number = inAorta ? Matter.wall : Matter.none;
      let valueHu = values[offset];
      for (const { probe, point, smearMm } of candidates) {
        const sx = x + samples[n] + smearMm * samples[n + 3];
        const matter = probe(sx, y + samples[n + 1] + smearMm * samples[n + 4], z + samples[n + 2], point, found);
        if (matter <= winner) continue;
        winner = matter;
        valueHu = matter === Matter.lumen ? enhancement * found.valueHu : found.valueHu;
      }
      sum += valueHu;
    }
    values[offset] = (5 * sum) / samples.length;
    if (inAorta) continue;
    const matter = Math.max(...candidates.map(({ probe, point }) => probe(x, y, z, point, found)));
    if (matter !== Matter.none) labels[offset] = matter === Matter.lumen ? LABELS.artery : 0;
  }
}
