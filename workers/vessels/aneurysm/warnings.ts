import { subGrid } from '../../../core/geometry/box';
import { voxelCount } from '../../../core/geometry/grid';
import type { Grid } from '../../../core/geometry/grid';
import type { Mesh } from '../../../core/geometry/mesh';
import { boundsOfRuns } from '../../../core/image/mask';
import { croppedRuns, framedBox } from '../../../core/image/rows';
import { countInRuns } from '../../../core/image/runs';
import type { Runs } from '../../../core/image/runs';
import { without } from '../../../core/image/set-operations';
import type { Aneurysm } from '../../../core/vessels/aneurysm';
import { connectedComponents } from '../../imaging/morphology/components';
import { pointOf } from './neighbourhood';
import { openingsOf } from './openings';
import type { Sac } from './sac';
import { heightAbove } from './points';

/** Blood this shallow, in steps, is the blurred wall and no way out of the sac. */
export const WALL_STEPS = 1.5;
/** An opening within this many steps above the neck's plane is part of the neck. */
const NECK_STEPS = 3;
/** What lies deeper than the blurred wall in an artery 1.7 mm wide. */
const LEAST_OPENING_MM2 = 0.5;
/** A ball eight voxels across. In a smaller one, half a voxel at the wall is over 40% of the volume. */
const LEAST_VOXELS = (4 / 3) * Math.PI * 4 ** 3;
/** Half a ball has an aspect ratio of a half. A sac that is little higher has no waist to put its neck at. */
const LEAST_ASPECT_RATIO = 2 / 3;

/** The number of separate parts of the mask, and whether it has a cavity or a tunnel. */
function topologyOf(grid: Grid, runs: Runs, { points, triangles }: Mesh): { pieces: number; hasHole: boolean } {
  const box = framedBox(boundsOfRuns(grid, runs) ?? { start: [0, 0, 0], end: [0, 0, 0] });
  const crop = subGrid(grid, box);
  const outside = without(Uint32Array.of(0, voxelCount(crop)), croppedRuns(grid, runs, box));
  const pieces = connectedComponents(grid, runs).sizes.length;
  // Each closed surface adds 2 to the Euler characteristic, and each tunnel takes 2 away.
  const euler = points.length / 3 - triangles.length / 6;
  return { pieces, hasHole: euler < 2 * pieces || connectedComponents(crop, outside, 6).sizes.length > 1 };
}

export function warningsOf(
  sac: Sac,
  { neck, aspectRatio }: Pick<Aneurysm, 'neck' | 'aspectRatio'>,
  grid: Grid,
  runs: Runs,
  surface: Mesh,
): string[] {
  const { around } = sac;
  const { pieces, hasHole } = topologyOf(grid, runs, surface);
  const isAboveNeck = (offset: number): boolean =>
    heightAbove(neck, pointOf(around, offset)) > NECK_STEPS * around.stepMm;
  const others = openingsOf(sac, (offset) => around.depth[offset] >= WALL_STEPS && isAboveNeck(offset));
  const bounds = boundsOfRuns(grid, runs);
  const isAtEdge = grid.size.some((size, axis) => bounds?.start[axis] === 0 || bounds?.end[axis] === size);
  return [
    hasHole && 'The sac has a hole, so it may include a loop of vessel or miss slow blood.',
    others.some(({ areaMm2 }) => areaMm2 >= LEAST_OPENING_MM2) &&
      'The sac has a second opening besides its neck, so a vessel may leave or touch it, or part of it may be missing.',
    openingsOf(sac, () => true).length === 0 && 'The sac opens into no vessel that shows, so its neck is a guess.',
    aspectRatio < LEAST_ASPECT_RATIO &&
      'The sac is low and wide, so its figures depend heavily on where its neck is put.',
    countInRuns(runs) < LEAST_VOXELS && 'The sac is only a few voxels across, so its volume may be out by 40% or more.',
    pieces > 1 && `The sac is in ${pieces} pieces, which are measured as one.`,
    isAtEdge && 'The sac reaches the edge of the scan, and may go on beyond it.',
  ].filter((warning) => warning !== false);
}
