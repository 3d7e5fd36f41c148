import { centreOf } from '../../core/geometry/grid';
import type { Mesh } from '../../core/geometry/mesh';
import { dot, moved, subtract } from '../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../core/geometry/vec3';
import { linearSampler } from '../../core/image/sampler';
import { reachMm } from '../views/orientation';
import type { View } from '../views/view';
import type { ReducedVolume } from './reduced-volume';
import { opacityAt } from './transfer';
import type { Transfer } from './transfer';

/** A click means the vessel, not its wall, so it goes on to the middle of what it hit, but no deeper than this. */
const DEEPEST_MM = 2.5;
const VISIBLE_OPACITY = 0.4;

/** How far behind `from` the ray crosses each triangle that it meets. */
function crossings({ points, triangles }: Mesh, { right, down, normal }: View, from: PatientPoint): number[] {
  const along = ([x, y, z]: Vec3): Float32Array => {
    const [projected, origin] = [new Float32Array(points.length / 3), dot(from, [x, y, z])];
    for (let n = 0; n < projected.length; n++)
      projected[n] = x * points[3 * n] + y * points[3 * n + 1] + z * points[3 * n + 2] - origin;
    return projected;
  };
  const [x, y, depth] = [right, down, normal].map(along);
  const depths: number[] = [];
  for (let n = 0; n < triangles.length; n += 3) {
    const [a, b, c] = [triangles[n], triangles[n + 1], triangles[n + 2]];
    const [u, v, w] = [x[b] * y[c] - x[c] * y[b], x[c] * y[a] - x[a] * y[c], x[a] * y[b] - x[b] * y[a]];
    const sum = u + v + w;
    if (sum !== 0 && u * sum >= 0 && v * sum >= 0 && w * sum >= 0)
      depths.push((u * depth[a] + v * depth[b] + w * depth[c]) / sum);
  }
  return depths;
}

export function pickMeshes(meshes: Mesh[], view: View, from: PatientPoint): PatientPoint | undefined {
  const [nearest] = meshes
    .map((mesh) => crossings(mesh, view, from).sort((a, b) => a - b))
    .filter((depths) => depths.length > 0)
    .sort((a, b) => a[0] - b[0]);
  if (!nearest) return undefined;
  const [enters, leaves = enters] = nearest;
  return moved(from, view.normal, enters + Math.min(DEEPEST_MM, (leaves - enters) / 2));
}

export function pickVolume(
  volume: ReducedVolume,
  transfer: Transfer,
  { normal }: View,
  from: PatientPoint,
): PatientPoint | undefined {
  const { grid, range } = volume;
  const sample = linearSampler(volume, 0);
  const stepMm = Math.min(...grid.spacing) / 2;
  const reach = reachMm(grid, normal);
  const first = moved(from, normal, dot(subtract(centreOf(grid), from), normal) - reach);
  const pointAt = (step: number): PatientPoint => moved(first, normal, step * stepMm);
  const values = Array.from(
    { length: (2 * reach) / stepMm + 1 },
    (_, step) => range.low + (sample(...(pointAt(step) as Vec3)) / 255) * (range.high - range.low),
  );
  let clear = 1;
  const hit =
    transfer.preset === 'MIP'
      ? values.indexOf(Math.max(...values))
      : values.findIndex((value) => (clear *= (1 - opacityAt(transfer, value)) ** stepMm) < 1 - VISIBLE_OPACITY);
  if (!(values[hit] > transfer.low)) return undefined;
  // The middle of the stretch that is at least half as bright as what was hit.
  const edge = (transfer.low + Math.max(...values.slice(hit, hit + DEEPEST_MM / stepMm + 1))) / 2;
  let [enters, leaves] = [hit, hit];
  while (values[enters - 1] > edge && (hit - enters) * stepMm < DEEPEST_MM) enters--;
  while (values[leaves + 1] > Math.min(edge, values[hit]) && (leaves - enters) * stepMm < 2 * DEEPEST_MM) leaves++;
  return pointAt((enters + leaves) / 2);
}
