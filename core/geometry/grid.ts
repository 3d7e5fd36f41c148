import {
  cornersBetween,
  cross,
  distance,
  dot,
  indexPoint,
  moved,
  perAxis,
  scaled,
  subtract,
  type IndexPoint,
  type PatientPoint,
  type Vec3,
} from './vec3';

/** Where voxels lie in the patient. Voxel (i, j, k) is stored at i + size[0] * (j + size[1] * k). */
export interface Grid {
  readonly size: Vec3;
  /** Millimetres between voxel centres along i, j and k. */
  readonly spacing: Vec3;
  /** The centre of voxel (0, 0, 0). */
  readonly origin: PatientPoint;
  /** Unit directions of i, j and k: at right angles to each other, of either handedness. */
  readonly axes: readonly [Vec3, Vec3, Vec3];
}

export const PATIENT_AXES: Grid['axes'] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Headers round their numbers, so grids whose voxels lie this close are one grid. */
const SAME_GRID_TOLERANCE_VOXELS = 0.05;

export function voxelCount({ size }: Grid): number {
  return size[0] * size[1] * size[2];
}

export function voxelVolumeMm3({ spacing }: Grid): number {
  return spacing[0] * spacing[1] * spacing[2];
}

/** Whether i, j and k are the mirror image of x, y and z. */
export function isLeftHanded({ axes: [i, j, k] }: Grid): boolean {
  return dot(i, cross(j, k)) < 0;
}

export function toPatient({ origin, axes, spacing }: Grid, index: IndexPoint): PatientPoint {
  const alongI = moved(origin, axes[0], index[0] * spacing[0]);
  return moved(moved(alongI, axes[1], index[1] * spacing[1]), axes[2], index[2] * spacing[2]);
}

/** The rows of the matrix that turns a step in the patient into a step in indices. */
export function indexRows({ axes: [i, j, k], spacing }: Grid): [Vec3, Vec3, Vec3] {
  // The true inverse, not the transpose: rounded direction cosines are not quite orthonormal.
  const determinant = dot(i, cross(j, k));
  return [
    scaled(cross(j, k), 1 / (determinant * spacing[0])),
    scaled(cross(k, i), 1 / (determinant * spacing[1])),
    scaled(cross(i, j), 1 / (determinant * spacing[2])),
  ];
}

export function toIndex(grid: Grid, point: PatientPoint): IndexPoint {
  const rows = indexRows(grid);
  const offset = subtract(point, grid.origin);
  return indexPoint(dot(rows[0], offset), dot(rows[1], offset), dot(rows[2], offset));
}

/** Where the voxel that holds `point` is stored, or undefined outside the grid. */
export function offsetAt(grid: Grid, point: PatientPoint): number | undefined {
  const index = toIndex(grid, point);
  const [i, j, k] = perAxis((axis) => Math.round(index[axis]));
  const [width, height, depth] = grid.size;
  return i >= 0 && j >= 0 && k >= 0 && i < width && j < height && k < depth ? i + width * (j + height * k) : undefined;
}

export function indexOfOffset({ size: [width, height] }: Grid, offset: number): IndexPoint {
  return indexPoint(offset % width, Math.floor(offset / width) % height, Math.floor(offset / (width * height)));
}

export function centreOf(grid: Grid): PatientPoint {
  return toPatient(grid, indexPoint(...perAxis((axis) => (grid.size[axis] - 1) / 2)));
}

/** The centres of the eight corner voxels. */
export function cornersOf(grid: Grid): PatientPoint[] {
  const last = perAxis((axis) => grid.size[axis] - 1);
  return cornersBetween([0, 0, 0], last).map((corner) => toPatient(grid, indexPoint(...corner)));
}

export function isSameGrid(a: Grid, b: Grid): boolean {
  const toleranceMm = SAME_GRID_TOLERANCE_VOXELS * Math.min(...a.spacing);
  const corners = cornersOf(b);
  return (
    a.size.every((length, axis) => length === b.size[axis]) &&
    cornersOf(a).every((corner, n) => distance(corner, corners[n]) <= toleranceMm)
  );
}
