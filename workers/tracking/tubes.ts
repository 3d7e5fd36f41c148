import { boxAround, indexBoxOf } from '../../core/geometry/box';
import { toPatient } from '../../core/geometry/grid';
import { dot, indexPoint, subtract } from '../../core/geometry/vec3';
import { appendRun } from '../../core/image/rows';
import type { Runs } from '../../core/image/runs';
import type { Volume } from '../../core/image/volume';
import type { VesselTree } from '../../core/vessels/tree';

export function drawLumen({ volume: { grid }, tree }: { volume: Volume; tree: VesselTree }): Runs {
  const inside: number[] = [];
  for (const { points, radii } of tree.branches) {
    points.forEach((from, n) => {
      const next = Math.min(n + 1, points.length - 1);
      const step = subtract(points[next], from);
      const { start, end } = indexBoxOf(grid, boxAround([from, points[next]], Math.max(radii[n], radii[next])));
      for (let k = start[2]; k < end[2]; k++)
        for (let j = start[1]; j < end[1]; j++)
          for (let i = start[0]; i < end[0]; i++) {
            const offset = subtract(toPatient(grid, indexPoint(i, j, k)), from);
            const t = Math.max(0, Math.min(1, dot(offset, step) / (dot(step, step) || 1)));
            const squared = dot(offset, offset) - 2 * t * dot(offset, step) + t * t * dot(step, step);
            if (squared < (radii[n] + t * (radii[next] - radii[n])) ** 2)
              inside.push(i + grid.size[0] * (j + grid.size[1] * k));
          }
    });
  }
  const runs: number[] = [];
  Uint32Array.from(new Set(inside))
    .sort()
    .forEach((offset) => appendRun(runs, offset, 1));
  return Uint32Array.from(runs);
}
