import { cornersOf, indexRows } from '../../core/geometry/grid';
import type { Grid } from '../../core/geometry/grid';
import { dot, perAxis, scaled } from '../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../core/geometry/vec3';
import { voxelStepMm } from '../views/orientation';
import { fromCanvas, toCanvas } from '../views/view';
import type { View } from '../views/view';

/** A rectangle of cells on a canvas. */
export interface Cells {
  columns: number;
  rows: number;
  /** The first cell's top left corner, and a cell's size, in CSS pixels. */
  left: number;
  top: number;
  cellWidth: number;
  cellHeight: number;
}

/**
 * The places on a slice at which a grid is sampled: rows of cells along the screen's axes, over the part of the grid
 * that shows. Where the slice runs along the grid, each cell is exactly one voxel.
 */
export interface Lattice extends Cells {
  /** The first cell's centre, and the steps to its neighbours, in the patient. */
  first: PatientPoint;
  columnStep: Vec3;
  rowStep: Vec3;
}

/** Over a thousand voxels, a slice this nearly along the grid strays from it by a tenth of one. */
const ALIGNED_SINE = 1e-4;
const OBLIQUE_CELLS_A_VOXEL = 2;

export function inIndexSteps(grid: Grid, step: Vec3): Vec3 {
  const rows = indexRows(grid);
  return perAxis((axis) => dot(rows[axis], step));
}

/** The grid's axis that runs along the unit vector `direction`, or -1. */
export function axisAlong(grid: Grid, direction: Vec3): number {
  const steps = inIndexSteps(grid, direction).map((step, axis) => Math.abs(step) * grid.spacing[axis]);
  return steps.filter((step) => step > ALIGNED_SINE).length === 1 ? steps.findIndex((step) => step > 0.5) : -1;
}

/** Undefined when none of the grid is in sight. */
export function latticeOf(view: View, grid: Grid): Lattice | undefined {
  const corners = cornersOf(grid).map((corner) => toCanvas(view, corner));
  const [across, down] = [view.right, view.down].map((direction, side) => {
    const voxelPixels = voxelStepMm(grid, direction) / view.mmPerPixel;
    const cell = axisAlong(grid, direction) >= 0 ? voxelPixels : Math.max(1, voxelPixels / OBLIQUE_CELLS_A_VOXEL);
    const edge = Math.min(...corners.map((corner) => corner[side])) - voxelPixels / 2;
    const farEdge = Math.max(...corners.map((corner) => corner[side])) + voxelPixels / 2;
    // One cell beyond the canvas, for interpolation and outlines.
    const start = edge + cell * Math.max(0, Math.floor(-edge / cell) - 1);
    const end = Math.min(farEdge, [view.width, view.height][side] + 2 * cell);
    return { start, cell, count: Math.round((end - start) / cell) };
  });
  if (across.count <= 0 || down.count <= 0) return undefined;
  return {
    columns: across.count,
    rows: down.count,
    left: across.start,
    top: down.start,
    cellWidth: across.cell,
    cellHeight: down.cell,
    first: fromCanvas(view, [across.start + across.cell / 2, down.start + down.cell / 2]),
    columnStep: scaled(view.right, across.cell * view.mmPerPixel),
    rowStep: scaled(view.down, down.cell * view.mmPerPixel),
  };
}

/** Draws a picture with one pixel for each cell. */
export function drawOnLattice(context: CanvasRenderingContext2D, picture: CanvasImageSource, cells: Cells): void {
  const { left, top, columns, rows, cellWidth, cellHeight } = cells;
  context.drawImage(picture, left, top, columns * cellWidth, rows * cellHeight);
}
