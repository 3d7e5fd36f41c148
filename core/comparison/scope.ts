import * as z from 'zod';
import type { PatientBox } from '../geometry/box';
import { toPatient } from '../geometry/grid';
import type { Grid } from '../geometry/grid';
import { patientBoxSchema } from '../geometry/schemas';
import { indexPoint } from '../geometry/vec3';
import { appendRun, forEachStretch } from '../image/rows';
import type { Runs } from '../image/runs';
import { countBySlice, drawnAxis } from './slices';
import type { Axis } from './slices';

/** Where two masks are scored. With neither field, everywhere. */
export interface Scope {
  /** Only voxels whose centres lie in this box. */
  box?: PatientBox;
  /** Only the slices on which the reference has a voxel. */
  referenceSlices?: boolean;
}

export const scopeSchema: z.ZodType<Scope> = z.object({
  box: patientBoxSchema.optional(),
  referenceSlices: z.boolean().optional(),
});

export interface MaskPair {
  grid: Grid;
  result: Runs;
  reference: Runs;
}

/** A centre typed as lying on the box's face counts as inside, however the header was rounded. */
const ON_FACE_MM = 1e-4;

function runsInBox(grid: Grid, runs: Runs, { min, max }: PatientBox): Runs {
  const inside: number[] = [];
  forEachStretch(grid, runs, (from, to, j, k) => {
    const rowOrigin = toPatient(grid, indexPoint(0, j, k));
    let [first, last] = [from, to - 1];
    for (let axis = 0; axis < 3; axis++) {
      // On a row at right angles to this axis, the division by zero gives all of the row or none.
      const stepMm = grid.axes[0][axis] * grid.spacing[0];
      const a = (min[axis] - ON_FACE_MM - rowOrigin[axis]) / stepMm;
      const b = (max[axis] + ON_FACE_MM - rowOrigin[axis]) / stepMm;
      first = Math.max(first, Math.ceil(Math.min(a, b)));
      last = Math.min(last, Math.floor(Math.max(a, b)));
    }
    if (first <= last) appendRun(inside, first + grid.size[0] * (j + grid.size[1] * k), last - first + 1);
  });
  return Uint32Array.from(inside);
}

function runsOnSlices(grid: Grid, runs: Runs, axis: Axis, drawn: Float64Array): Runs {
  const kept: number[] = [];
  forEachStretch(grid, runs, (from, to, j, k) => {
    const rowStart = grid.size[0] * (j + grid.size[1] * k);
    if (axis === 0) {
      for (let i = from; i < to; i++) if (drawn[i] > 0) appendRun(kept, rowStart + i, 1);
    } else if (drawn[axis === 1 ? j : k] > 0) appendRun(kept, rowStart + from, to - from);
  });
  return Uint32Array.from(kept);
}

/** Both masks without what lies outside `scope`. */
export function withinScope({ grid, result, reference }: MaskPair, { box, referenceSlices }: Scope): MaskPair {
  const axis = referenceSlices ? drawnAxis(grid, reference) : undefined;
  const onSlices = axis === undefined ? result : runsOnSlices(grid, result, axis, countBySlice(grid, reference, axis));
  const inBox = (runs: Runs): Runs => (box ? runsInBox(grid, runs, box) : runs);
  return { grid, result: inBox(onSlices), reference: inBox(reference) };
}
