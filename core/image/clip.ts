import type { IndexBox, PatientBox } from '../geometry/box';
import { toPatient } from '../geometry/grid';
import type { Grid } from '../geometry/grid';
import { indexPoint, scaled } from '../geometry/vec3';
import type { PatientPoint, Vec3 } from '../geometry/vec3';
import { appendRun, forEachStretch } from './rows';
import type { Runs } from './runs';
import { forEachRow } from './volume';

/** The values of i from `first` to `last`, both included. It is empty unless `first <= last`. */
export type Span = readonly [first: number, last: number];

export const WHOLE_ROW: Span = [-Infinity, Infinity];
export const NO_SPAN: Span = [Infinity, -Infinity];

/** A solid, by where the row of voxels `start + i * step` lies in it, in ascending order and without overlap. */
export type Solid = (start: PatientPoint, step: Vec3) => Span[];

/** Where `value + i * slope` lies from `low` to `high`. */
export function spanBetween(value: number, slope: number, low: number, high: number): Span {
  if (slope === 0) return value >= low && value <= high ? WHOLE_ROW : NO_SPAN;
  const [a, b] = [(low - value) / slope, (high - value) / slope];
  return [Math.min(a, b), Math.max(a, b)];
}

export function commonSpan(a: Span, b: Span): Span {
  return [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
}

/** The voxels of `runs` whose centres lie in `solid`. It is asked once a row, not once a voxel. */
export function clippedRuns(grid: Grid, runs: Runs, solid: Solid): Runs {
  const step = scaled(grid.axes[0], grid.spacing[0]);
  const inside: number[] = [];
  let rowStart = -1;
  let spans: Span[] = [];
  forEachStretch(grid, runs, (from, to, j, k) => {
    const offset = grid.size[0] * (j + grid.size[1] * k);
    if (offset !== rowStart) spans = solid(toPatient(grid, indexPoint(0, j, k)), step);
    rowStart = offset;
    for (const span of spans) {
      const first = Math.max(from, Math.ceil(span[0]));
      const last = Math.min(to - 1, Math.floor(span[1]));
      if (first <= last) appendRun(inside, rowStart + first, last - first + 1);
    }
  });
  return Uint32Array.from(inside);
}

export function runsOfBox(grid: Grid, box: IndexBox): Runs {
  const runs: number[] = [];
  forEachRow(grid, box, (offset, _, length) => length > 0 && appendRun(runs, offset, length));
  return Uint32Array.from(runs);
}

/** A centre typed as lying on the box's face counts as inside, however the header was rounded. */
const ON_FACE_MM = 1e-4;

/** The voxels of `runs` whose centres lie in the box. */
export function runsInBox(grid: Grid, runs: Runs, { min, max }: PatientBox): Runs {
  return clippedRuns(grid, runs, (start, step) => [
    start.map((at, n) => spanBetween(at, step[n], min[n] - ON_FACE_MM, max[n] + ON_FACE_MM)).reduce(commonSpan),
  ]);
}
