import { boxContains, indexBoxOf } from '../../core/geometry/box';
import type { PatientBox } from '../../core/geometry/box';
import { isLeftHanded, toPatient, voxelCount, type Grid } from '../../core/geometry/grid';
import { indexPoint, moved, perAxis, scaled } from '../../core/geometry/vec3';
import type { Vec3 } from '../../core/geometry/vec3';
import type { Volume } from '../../core/image/volume';
import { LONGEST_TEXTURE_SIDE } from '../views/graphics';
import type { GreyWindow } from '../views/windowing';
import { inTurns } from './pause';

/** What the 3D view draws: right-handed, with `range` spread over a byte. */
export interface ReducedVolume extends Volume<Uint8Array> {
  range: GreyWindow;
}

/** How many voxels to merge along each axis, finest axis first. */
function mergeFactors(size: Vec3, spacing: Vec3, mostVoxels: number): Vec3 {
  const factors = size.map((length) => Math.ceil(length / LONGEST_TEXTURE_SIDE));
  while (size.reduce((count, length, axis) => count * Math.ceil(length / factors[axis]), 1) > mostVoxels) {
    const merged = spacing.map((mm, axis) => (factors[axis] < size[axis] ? mm * factors[axis] : Infinity));
    factors[merged.indexOf(Math.min(...merged))]++;
  }
  return perAxis((axis) => factors[axis]);
}

/** On an oblique grid, the voxels round a box hold more than the box. */
function clearOutside({ grid, voxels }: Volume, box: PatientBox, k: number): void {
  const [width, height] = grid.size;
  for (let j = 0; j < height; j++) {
    const start = toPatient(grid, indexPoint(0, j, k));
    const isOutside = (i: number): boolean => !boxContains(box, moved(start, grid.axes[0], i * grid.spacing[0]));
    const row = width * (j + height * k);
    let first = 0;
    while (first < width && isOutside(first)) voxels[row + first++] = 0;
    for (let last = width - 1; last > first && isOutside(last); last--) voxels[row + last] = 0;
  }
}

/** Averages blocks of voxels, a little at a time, so that the window stays free. Undefined if the box holds none. */
export async function reducedVolume(
  { grid, voxels }: Volume,
  range: GreyWindow,
  box: PatientBox | null,
  mostVoxels: number,
  isWanted: () => boolean,
): Promise<ReducedVolume | undefined> {
  const { start, end } = box ? indexBoxOf(grid, box) : { start: [0, 0, 0], end: grid.size };
  const lengths = perAxis((axis) => end[axis] - start[axis]);
  if (lengths.some((length) => length <= 0)) return undefined;
  const factors = mergeFactors(lengths, grid.spacing, mostVoxels);
  const size = perAxis((axis) => Math.floor(lengths[axis] / factors[axis]));
  const isMirrored = isLeftHanded(grid);
  const firstBlock = [0, 0, isMirrored ? size[2] - 1 : 0];
  const reducedGrid: Grid = {
    size,
    spacing: perAxis((axis) => grid.spacing[axis] * factors[axis]),
    origin: toPatient(
      grid,
      indexPoint(...perAxis((axis) => start[axis] + (firstBlock[axis] + 0.5) * factors[axis] - 0.5)),
    ),
    axes: [grid.axes[0], grid.axes[1], scaled(grid.axes[2], isMirrored ? -1 : 1)],
  };
  const bytes = new Uint8ClampedArray(voxelCount(reducedGrid));
  const reduced = { grid: reducedGrid, voxels: new Uint8Array(bytes.buffer), range };
  const [fi, fj, fk] = factors;
  const sums = new Float32Array(size[0]);
  const scale = 255 / (range.high - range.low);

  const reducePlane = (k: number): void => {
    const firstK = start[2] + fk * (isMirrored ? size[2] - 1 - k : k);
    for (let j = 0; j < size[1]; j++) {
      sums.fill(0);
      for (let row = 0; row < fj * fk; row++) {
        let from =
          start[0] + grid.size[0] * (start[1] + j * fj + (row % fj) + grid.size[1] * (firstK + Math.floor(row / fj)));
        for (let i = 0; i < sums.length; i++) for (let n = 0; n < fi; n++) sums[i] += voxels[from++];
      }
      const to = size[0] * (j + size[1] * k);
      for (let i = 0; i < sums.length; i++) bytes[to + i] = (sums[i] / (fi * fj * fk) - range.low) * scale;
    }
    if (box) clearOutside(reduced, box, k);
  };

  for await (const k of inTurns(Array(size[2]).keys())) {
    if (!isWanted()) return undefined;
    reducePlane(k);
  }
  return reduced;
}
