import type { IndexBox } from '../geometry/box';
import { indexOfOffset, voxelVolumeMm3 } from '../geometry/grid';
import type { Grid } from '../geometry/grid';
import { countInRuns, runsOf, toggleRuns } from './runs';
import type { Runs } from './runs';
import { createVolume } from './volume';
import type { Volume } from './volume';

/** 1 inside, 0 outside. */
export type Mask = Volume<Uint8Array>;

/** One of the structures in a segmentation file. */
export interface Segment {
  /** Its own number in the file, from 1. */
  number: number;
  name: string;
  /** `#rrggbb` */
  color?: string;
  mask: Mask;
}

export function createMask(grid: Grid): Mask {
  return createVolume(grid, Uint8Array);
}

export function maskFromRuns(grid: Grid, runs: Runs): Mask {
  const mask = createMask(grid);
  toggleRuns(mask.voxels, runs);
  return mask;
}

export function countVoxels(mask: Mask): number {
  return countInRuns(runsOf(mask.voxels));
}

export function millilitres(grid: Grid, voxels: number): number {
  return (voxels * voxelVolumeMm3(grid)) / 1000;
}

/** The smallest box that holds `runs`, or undefined when there are none. */
export function boundsOfRuns(grid: Grid, runs: Runs): IndexBox | undefined {
  if (runs.length === 0) return undefined;
  const start: [number, number, number] = [...grid.size];
  const end: [number, number, number] = [0, 0, 0];
  for (let n = 0; n < runs.length; n += 2) {
    const first = indexOfOffset(grid, runs[n]);
    const last = indexOfOffset(grid, runs[n] + runs[n + 1] - 1);
    // A run that wraps into the next row or slice touches both ends of the faster axes.
    for (let axis = 2, wraps = false; axis >= 0; wraps ||= first[axis] !== last[axis], axis--) {
      start[axis] = Math.min(start[axis], wraps ? 0 : first[axis]);
      end[axis] = Math.max(end[axis], wraps ? grid.size[axis] : last[axis] + 1);
    }
  }
  return { start, end };
}
