import type { Grid } from '../../core/geometry/grid';
import { perAxis } from '../../core/geometry/vec3';
import { shiftedRuns } from '../../core/image/rows';
import type { Runs } from '../../core/image/runs';
import { intersection, without } from '../../core/image/set-operations';

/** The voxels that have a face on the outside, or on the grid's edge. Only faces across `axes` count. */
export function boundaryOf(grid: Grid, runs: Runs, axes: readonly number[] = [0, 1, 2]): Runs {
  const stepAlong = (axis: number, step: number): Runs =>
    shiftedRuns(
      grid,
      runs,
      grid,
      perAxis((other) => (other === axis ? step : 0)),
    );
  return without(runs, axes.flatMap((axis) => [stepAlong(axis, -1), stepAlong(axis, 1)]).reduce(intersection));
}
