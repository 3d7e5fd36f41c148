import type { Grid } from '../geometry/grid';
import type { Runs } from '../image/runs';
import { intersection } from '../image/set-operations';
import { countBySlice } from '../image/slices';
import type { Axis } from '../image/slices';
import { overlapOfCounts } from './scores';

export interface SliceScore {
  /** From 0, along the axis. */
  slice: number;
  jaccard: number;
}

/** The JSC of each slice on which either mask has a voxel. */
export function jaccardBySlice(grid: Grid, result: Runs, reference: Runs, axis: Axis): SliceScore[] {
  const [inResult, inReference, inBoth] = [result, reference, intersection(result, reference)].map((runs) =>
    countBySlice(grid, runs, axis),
  );
  return Array.from(inBoth).flatMap((agreed, slice) => {
    const counts = { agreed, missed: inReference[slice] - agreed, extra: inResult[slice] - agreed };
    return inResult[slice] + inReference[slice] > 0 ? [{ slice, jaccard: overlapOfCounts(counts).jaccard }] : [];
  });
}
