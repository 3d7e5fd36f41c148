/** Draws arteries and their disease into voxels, under a scanner's blur. */
import { indexRows, toIndex, voxelCount, voxelVolumeMm3 } from '../../../../core/geometry/grid';
import type { Grid } from '../../../../core/geometry/grid';
import type { Frame } from '../../../../core/geometry/polyline';
import { dot } from '../../../../core/geometry/vec3';
import type { Volume } from '../../../../core/image/volume';
import { gaussianWeights } from '../../../../workers/imaging/filters/gaussian';
import { convolveSeparable } from '../../../../workers/imaging/filters/separable';
import { bell } from '../../../../workers/phantoms/heart/courses';
import { crossSection, PITCH_MM, sampled } from './disease';
import type { Disease, Healthy } from './disease';

export const blankOf = (grid: Grid): Volume<Float32Array> => ({ grid, voxels: new Float32Array(voxelCount(grid)) });

/** What is true of one cross-section. A value that is not known is NaN. */
export interface Truth {
  loss: number;
  /** The share of the lesion's greatest loss. */
  depth: number;
  /** From 0 at the plaque's ends to 1 in its middle. */
  bulk: number;
  softMm2: number;
  calciumMm2: number;
  /** Whether any part of the plaque is calcium. */
  hasCalcium: number;
  remodelling: number;
  isStent: number;
}

/** A slice of an artery, `thickMm` thick, in a bed that has these values at its places. */
export interface Slice extends Frame, Healthy {
  thickMm: number;
  bedAt: (x: number, y: number) => number;
}

/** Adds `sign` times what the slice puts in the place of its bed. Each sample is shared between eight voxels. */
export function draw({ grid, voxels }: Volume, slice: Slice, sign: number, disease?: Disease, mm = 0): Truth {
  const { radiusMm, wallMm, bedAt } = slice;
  const [width, height, depth] = grid.size;
  const [ci, cj, ck] = toIndex(grid, slice.centre);
  const [[ui, uj, uk], [vi, vj, vk]] = [slice.u, slice.v].map((way) => indexRows(grid).map((row) => dot(row, way)));
  const sample = crossSection(slice, disease, mm);
  const scale = (sign * PITCH_MM ** 2 * slice.thickMm) / voxelVolumeMm3(grid);
  const reach = Math.ceil((radiusMm + wallMm + (disease ? 1.4 : 0.2)) / PITCH_MM);
  let [soft, calcium] = [0, 0];
  for (let row = -reach; row <= reach; row++) {
    for (let column = -reach; column <= reach; column++) {
      if (row * row + column * column > reach * reach) continue;
      const x = column * PITCH_MM;
      const y = row * PITCH_MM;
      sample(x, y);
      if (sampled.inside === 0) continue;
      soft += sampled.inside - sampled.lumen - sampled.calcium;
      calcium += sampled.calcium;
      const i = ci + x * ui + y * vi;
      const j = cj + x * uj + y * vj;
      const k = ck + x * uk + y * vk;
      if (!(i >= 0 && j >= 0 && k >= 0 && i < width - 1 && j < height - 1 && k < depth - 1)) continue;
      const change = scale * (sampled.valueHu - sampled.inside * bedAt(x, y));
      const [byI, byJ, byK] = [i - (i | 0), j - (j | 0), k - (k | 0)];
      for (let corner = 0; corner < 4; corner++) {
        const at = (i | 0) + width * ((j | 0) + (corner & 1) + height * ((k | 0) + (corner >> 1)));
        const part = change * (corner & 1 ? byJ : 1 - byJ) * (corner >> 1 ? byK : 1 - byK);
        voxels[at] += part * (1 - byI);
        voxels[at + 1] += part * byI;
      }
    }
  }
  const narrowing = disease?.narrowing(mm) ?? 0;
  const bulk = disease ? bell(mm, disease.lengthMm / 2) : 0;
  return {
    loss: (disease?.loss ?? 0) * narrowing,
    depth: narrowing,
    bulk,
    softMm2: soft * PITCH_MM ** 2,
    calciumMm2: calcium * PITCH_MM ** 2,
    hasCalcium: Number(Boolean(disease?.deposits.length)),
    remodelling: wallMm > 0 ? (1 + (disease?.growth ?? 0) * bulk) ** 2 : NaN,
    isStent: Number(Boolean(disease?.stentHu)),
  };
}

/** A sharp kernel overshoots, by `boost`, within slices. */
export interface Blur {
  inPlane: number;
  acrossSlices: number;
  boost: number;
}

export function blurred(source: Volume, { inPlane, acrossSlices, boost }: Blur): Volume<Float32Array> {
  const weights = source.grid.spacing.map((mm, axis) => {
    // Sharing a sample between voxels has blurred it more than a voxel's own width does.
    const sigma = Math.sqrt(Math.max(0.04, ((axis === 2 ? acrossSlices : inPlane) / mm) ** 2 - 1 / 12));
    if (axis === 2 || boost === 0) return gaussianWeights(sigma);
    const [narrow, wide] = [1, 1.7].map((times) =>
      gaussianWeights(times * sigma * (1 + boost / 3), Math.ceil(5 * sigma)),
    );
    return narrow.map((weight, n) => weight + boost * (weight - wide[n]));
  });
  const target = blankOf(source.grid);
  convolveSeparable({ source, target, weights, steps: [1, 1, 1], from: 0, to: source.grid.size[2] });
  return target;
}
