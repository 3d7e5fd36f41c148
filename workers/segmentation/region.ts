import { InputError } from '../../core/errors';
import { boxContains, indexBoxOf, paddedBox } from '../../core/geometry/box';
import type { IndexBox, PatientBox } from '../../core/geometry/box';
import { toPatient } from '../../core/geometry/grid';
import type { Grid } from '../../core/geometry/grid';
import { indexPoint, perAxis } from '../../core/geometry/vec3';
import { createMask } from '../../core/image/mask';
import type { Mask } from '../../core/image/mask';
import { forEachStretch } from '../../core/image/rows';
import { runsOf } from '../../core/image/runs';
import { cropped } from '../../core/image/volume';
import type { Volume } from '../../core/image/volume';

/** A tight box may hold little but vessel, so the background is learnt from this far round it. */
const CONTEXT = { mm: 20, voxels: 24 };

/** The voxels that are read to segment `box`. */
export function regionOf(grid: Grid, box: PatientBox): IndexBox {
  const inner = indexBoxOf(grid, box);
  if (inner.start.some((start, axis) => start >= inner.end[axis]))
    throw new InputError('The box lies outside the image.');
  const marginMm = Math.max(CONTEXT.mm, CONTEXT.voxels * Math.min(...grid.spacing));
  return paddedBox(
    grid,
    inner,
    perAxis((axis) => Math.ceil(marginMm / grid.spacing[axis])),
  );
}

export function cropToRegion({ volume, region }: { volume: Volume; region: IndexBox }): Volume {
  return cropped(volume, region);
}

/** The region's mask on the whole grid, without the voxels whose centres lie outside `box`. */
export function placeInBox(order: { part: Mask; grid: Grid; region: IndexBox; box: PatientBox }): Mask {
  const { part, grid, region, box } = order;
  const mask = createMask(grid);
  const [di, dj, dk] = region.start;
  forEachStretch(part.grid, runsOf(part.voxels), (from, to, j, k) => {
    const row = grid.size[0] * (j + dj + grid.size[1] * (k + dk));
    for (let i = from + di; i < to + di; i++) {
      if (boxContains(box, toPatient(grid, indexPoint(i, j + dj, k + dk)))) mask.voxels[row + i] = 1;
    }
  });
  return mask;
}
