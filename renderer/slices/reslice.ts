import type { IndexBox } from '../../core/geometry/box';
import { toIndex } from '../../core/geometry/grid';
import { moved, scaled } from '../../core/geometry/vec3';
import type { Vec3 } from '../../core/geometry/vec3';
import { linearSampler } from '../../core/image/sampler';
import type { Volume } from '../../core/image/volume';
import { voxelStepMm } from '../views/orientation';
import type { View } from '../views/view';
import { axisAlong, inIndexSteps } from './lattice';
import type { Lattice } from './lattice';

const EDGE = 1e-6;

/** One buffer serves every cut, since collecting a new one for each frame took as long as filling it. */
let buffer = new Float32Array();

function cellsFor({ columns, rows }: Lattice): Float32Array {
  if (buffer.length < columns * rows) buffer = new Float32Array(columns * rows);
  return buffer.subarray(0, columns * rows);
}

/** Raises each of `cells` to the value of the voxel that it is in. Voxel n spans `start` from n to n + 1. */
function raiseRow(
  { grid: { size }, voxels }: Volume,
  box: IndexBox,
  start: Vec3,
  step: Vec3,
  isAligned: boolean,
  cells: Float32Array,
): void {
  // The stretch of the row that lies in the box.
  let [from, to] = [0, cells.length - 1];
  for (let axis = 0; axis < 3; axis++) {
    const enters = (box.start[axis] + EDGE - start[axis]) / step[axis];
    const leaves = (box.end[axis] - EDGE - start[axis]) / step[axis];
    from = Math.max(from, Math.ceil(Math.min(enters, leaves)));
    to = Math.min(to, Math.floor(Math.max(enters, leaves)));
  }
  if (!(from <= to)) return;
  const [width, height, last] = [size[0] | 0, size[1] | 0, to | 0];
  const [di, dj, dk] = step;
  let [i, j, k] = moved(start, step, from);
  if (isAligned) {
    const stride = (Math.round(di) + width * (Math.round(dj) + height * Math.round(dk))) | 0;
    for (
      let cell = from | 0, offset = (i | 0) + width * ((j | 0) + height * (k | 0));
      cell <= last;
      cell++, offset += stride
    ) {
      if (voxels[offset] > cells[cell]) cells[cell] = voxels[offset];
    }
    return;
  }
  for (let cell = from | 0; cell <= last; cell++, i += di, j += dj, k += dk) {
    const value = voxels[(i | 0) + width * ((j | 0) + height * (k | 0))];
    if (value > cells[cell]) cells[cell] = value;
  }
}

/**
 * The highest voxel within a slab about each cell; with no thickness, the voxel that the cell lies in. Beyond the
 * grid, or `box` if that is given, it is -Infinity. The result lasts until the next cut.
 */
export function highestValues(
  volume: Volume,
  view: View,
  lattice: Lattice,
  slabMm: number,
  box: IndexBox = { start: [0, 0, 0], end: volume.grid.size },
): Float32Array {
  const { grid } = volume;
  const { columns, rows } = lattice;
  const cells = cellsFor(lattice).fill(-Infinity);
  const stepMm = voxelStepMm(grid, view.normal);
  const reach = Math.floor(slabMm / 2 / stepMm + EDGE);
  const [across, down, deeper] = [lattice.columnStep, lattice.rowStep, scaled(view.normal, stepMm)].map((step) =>
    inIndexSteps(grid, step),
  );
  const corner = moved(toIndex(grid, lattice.first), [0.5, 0.5, 0.5]);
  const isAligned = axisAlong(grid, view.right) >= 0;
  // A row at a time through all planes, so that neighbouring voxels are still in the cache.
  for (let row = 0; row < rows; row++) {
    const [start, rowCells] = [moved(corner, down, row), cells.subarray(row * columns, (row + 1) * columns)];
    for (let plane = -reach; plane <= reach; plane++)
      raiseRow(volume, box, moved(start, deeper, plane), across, isAligned, rowCells);
  }
  return cells;
}

/** The result lasts until the next cut. */
export function interpolatedValues(volume: Volume, lattice: Lattice): Float32Array {
  const { columns, rows, first, columnStep, rowStep } = lattice;
  const cells = cellsFor(lattice);
  const sample = linearSampler(volume, -Infinity);
  const [dx, dy, dz] = columnStep;
  for (let row = 0, cell = 0; row < rows; row++) {
    const [x, y, z] = moved(first, rowStep, row);
    for (let column = 0; column < columns; column++) {
      cells[cell++] = sample(x + column * dx, y + column * dy, z + column * dz);
    }
  }
  return cells;
}
