import type { Grid } from '../../core/geometry/grid';
import type { Segment } from '../../core/image/mask';
import { runsOf } from '../../core/image/runs';
import type { Runs } from '../../core/image/runs';
import { union } from '../../core/image/set-operations';
import { forEachStretch } from '../../core/image/rows';

/** A segment as runs, so that a file of a hundred structures does not take a hundred volumes. */
export interface SparseSegment extends Omit<Segment, 'mask'> {
  runs: Runs;
  /** Whether it was drawn by hand. */
  isManual?: boolean;
}

/** What a file with one value and no names calls it. */
export const LONE_MASK_NAME = 'Mask';

export interface SegmentSet {
  grid: Grid;
  segments: SparseSegment[];
}

/** On the first segment's grid, which all must share. */
export function toSegmentSet(segments: Segment[]): SegmentSet {
  return {
    grid: segments[0].mask.grid,
    segments: segments.map(({ mask, ...rest }) => ({ ...rest, runs: runsOf(mask.voxels) })),
  };
}

/** Voxels `from` up to, but without, `to` of row `j`. */
export type Stretch = readonly [from: number, to: number, j: number];

/** The stretches of each slice that has any, in the order of storage. */
export function stretchesBySlice(grid: Grid, runs: Runs): Map<number, Stretch[]> {
  const slices = new Map<number, Stretch[]>();
  forEachStretch(grid, runs, (from, to, j, k) => {
    if (!slices.has(k)) slices.set(k, []);
    slices.get(k)?.push([from, to, j]);
  });
  return slices;
}

/** The voxels of any of the segments. Halving keeps a hundred of them from being merged a hundred times over. */
export function unionOf(segments: SparseSegment[]): Runs {
  if (segments.length <= 1) return segments.at(0)?.runs ?? new Uint32Array();
  return union(unionOf(segments.slice(0, segments.length >> 1)), unionOf(segments.slice(segments.length >> 1)));
}
