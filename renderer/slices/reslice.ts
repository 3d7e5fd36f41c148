import { toIndex } from '../../core/geometry/grid';
import { moved } from '../../core/geometry/vec3';
import type { PatientPoint } from '../../core/geometry/vec3';
import { linearSampler } from '../../core/image/sampler';
import type { Volume } from '../../core/image/volume';
import { voxelStepMm } from '../views/orientation';
import type { View } from '../views/view';
import { inIndexSteps } from './lattice';
import type { Lattice } from './lattice';

/** Raises each of `cells` to the value of its nearest voxel, on the lattice moved to start at `first`. */
function raiseToNearest({ grid, voxels }: Volume, lattice: Lattice, first: PatientPoint, cells: Float32Array): void {
  const { columns, rows } = lattice;
  const [width, height] = grid.size;
  const across = inIndexSteps(grid, lattice.columnStep);
  const down = inIndexSteps(grid, lattice.rowStep);
  const [di, dj, dk] = across;
  // Half a voxel on, so that truncating rounds.
  const corner = moved(toIndex(grid, first), [0.5, 0.5, 0.5]);
  for (let row = 0; row < rows; row++) {
    const start = moved(corner, down, row);
    // The stretch of the row that lies in the grid.
    let from = 0;
    let to = columns - 1;
    for (let axis = 0; axis < 3; axis++) {
      const enters = (1e-6 - start[axis]) / across[axis];
      const leaves = (grid.size[axis] - 1e-6 - start[axis]) / across[axis];
      from = Math.max(from, Math.ceil(Math.min(enters, leaves)));
      to = Math.min(to, Math.floor(Math.max(enters, leaves)));
    }
    if (!(from <= to)) continue;
    let [i, j, k] = moved(start, across, from);
    for (let cell = (row * columns + from) | 0, last = (row * columns + to) | 0; cell <= last; cell++) {
      const value = voxels[(i | 0) + width * ((j | 0) + height * (k | 0))];
      if (value > cells[cell]) cells[cell] = value;
      i += di;
      j += dj;
      k += dk;
    }
  }
}

/** The highest voxel within a slab about each cell; with no thickness, the voxel that the cell lies in. */
export function highestValues(volume: Volume, view: View, lattice: Lattice, slabMm: number): Float32Array {
  const cells = new Float32Array(lattice.columns * lattice.rows).fill(-Infinity);
  const stepMm = voxelStepMm(volume.grid, view.normal);
  const reach = Math.floor(slabMm / 2 / stepMm);
  for (let plane = -reach; plane <= reach; plane++) {
    raiseToNearest(volume, lattice, moved(lattice.first, view.normal, plane * stepMm), cells);
  }
  return cells;
}

export function interpolatedValues(
  volume: Volume,
  { columns, rows, first, columnStep, rowStep }: Lattice,
): Float32Array {
  const cells = new Float32Array(columns * rows);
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
