import { toIndex, toPatient } from './grid';
import type { Grid } from './grid';
import { cornersBetween, indexPoint, patientPoint, perAxis, type PatientPoint, type Vec3 } from './vec3';

/** A box along the patient's axes. */
export interface PatientBox {
  readonly min: PatientPoint;
  readonly max: PatientPoint;
}

/** The voxels from `start` up to, but without, `end`. */
export interface IndexBox {
  readonly start: Vec3;
  readonly end: Vec3;
}

export function boxAround(points: readonly PatientPoint[], marginMm = 0): PatientBox {
  const extreme = (pick: (a: number, b: number) => number, axis: number): number =>
    points.reduce((best, point) => pick(best, point[axis]), points[0][axis]);
  return {
    min: patientPoint(...perAxis((axis) => extreme(Math.min, axis) - marginMm)),
    max: patientPoint(...perAxis((axis) => extreme(Math.max, axis) + marginMm)),
  };
}

export function boxContains({ min, max }: PatientBox, point: PatientPoint): boolean {
  return point.every((value, axis) => value >= min[axis] && value <= max[axis]);
}

/** The voxels of `grid` that hold all of `box`; on an oblique grid, more than that. It may be empty. */
export function indexBoxOf(grid: Grid, box: PatientBox): IndexBox {
  const corners = cornersBetween(box.min, box.max).map((corner) => toIndex(grid, patientPoint(...corner)));
  const clamp = (index: number, axis: number): number => Math.max(0, Math.min(grid.size[axis], index));
  return {
    start: perAxis((axis) => clamp(Math.round(Math.min(...corners.map((corner) => corner[axis]))), axis)),
    end: perAxis((axis) => clamp(Math.round(Math.max(...corners.map((corner) => corner[axis]))) + 1, axis)),
  };
}

/** `box` grown by `voxels` on every side, as far as the grid reaches. */
export function paddedBox(grid: Grid, { start, end }: IndexBox, voxels: Vec3): IndexBox {
  return {
    start: perAxis((axis) => Math.max(0, start[axis] - voxels[axis])),
    end: perAxis((axis) => Math.min(grid.size[axis], end[axis] + voxels[axis])),
  };
}

export function subGrid(grid: Grid, { start, end }: IndexBox): Grid {
  return { ...grid, size: perAxis((axis) => end[axis] - start[axis]), origin: toPatient(grid, indexPoint(...start)) };
}
