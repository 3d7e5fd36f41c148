import type { Mask } from '../../../core/image/mask';
import { linearSampler } from '../../../core/image/sampler';
import type { Volume } from '../../../core/image/volume';
import { clamp } from '../../../core/statistics';
import type { Slab } from '../../filters/separable';
import type { Background } from './background';
import { overCylinder } from './cylinder';
import { neighboursOf } from './graph';
import type { RidgeGraph } from './graph';
import { WALL_COLUMNS } from './profiles';
import type { Walls } from './profiles';
import { createTable } from './table';
import { unitMm } from './units';

export interface PaintOrder extends RidgeGraph {
  volume: Volume;
  finest: Volume<Float32Array>;
  accepted: Int32Array;
  walls: Walls;
  background: Background;
  sensitivity: number;
  boneLevel: number;
  mask: Mask;
}

/** Above this contrast-to-noise ratio a voxel speaks for itself; below the other, only its pooled value does. */
const CONTRAST_TO_NOISE = { sharp: 5, pooled: 2.5 };
/** A ridge claims the voxels out to this far, since a vessel's section need not be round. */
const REACH = { walls: 1.6, units: 1.5 };
const BRIGHTNESS_ADVANTAGE_UNITS = 1;
const SLICES_AT_A_TIME = 16;

export function smoothWalls({ links, accepted, walls }: Pick<PaintOrder, 'links' | 'accepted' | 'walls'>): Walls {
  const smooth = createTable(WALL_COLUMNS, walls.length);
  for (const n of accepted) {
    const alike = [n, ...neighboursOf(links, n)].filter(
      (other) => walls.wallMm[other] > walls.wallMm[n] / 1.5 && walls.wallMm[other] < walls.wallMm[n] * 1.5,
    );
    for (const column of WALL_COLUMNS)
      smooth[column][n] = alike.reduce((sum, other) => sum + walls[column][other], 0) / alike.length;
  }
  return smooth;
}

export function paintLumen(order: PaintOrder & Slab): void {
  const { volume, finest, ridges, accepted, walls, background, mask } = order;
  const { grid, voxels } = volume;
  const [width, height] = grid.size;
  const [sx, sy, sz] = grid.spacing;
  const unit = unitMm(grid);
  const sample = linearSampler(finest, NaN);
  const owners = new Int32Array(width * height * SLICES_AT_A_TIME);
  const gaps = new Float32Array(owners.length);
  for (let from = order.from; from < order.to; from += SLICES_AT_A_TIME) {
    const to = Math.min(order.to, from + SLICES_AT_A_TIME);
    const first = from * width * height;
    const claimed: number[] = [];
    for (const n of accepted) {
      const wallMm = walls.wallMm[n];
      const radiusMm = REACH.walls * wallMm + REACH.units * unit;
      if (ridges.z[n] + 2 * radiusMm < from * sz || ridges.z[n] - 2 * radiusMm > to * sz) continue;
      const advantage = BRIGHTNESS_ADVANTAGE_UNITS * unit * Math.log(ridges.contrast[n] / background.noise);
      overCylinder(
        grid,
        ridges,
        n,
        { radiusMm, halfLengthMm: radiusMm, stride: 1, from, to },
        (offset, across, along) => {
          const outside = Math.sqrt(across * across + along * along) - wallMm;
          const gap = outside < 0 ? outside - 1000 : outside - advantage;
          const at = offset - first;
          if (owners[at] === 0) claimed.push(at);
          else if (gap >= gaps[at]) return;
          owners[at] = n + 1;
          gaps[at] = gap;
        },
      );
    }
    for (const at of claimed) {
      const n = owners[at] - 1;
      owners[at] = 0;
      const offset = first + at;
      const contrast = (walls.sharpLevel[n] - background.tissueLevel) / background.noise;
      const pooling = clamp(
        (CONTRAST_TO_NOISE.sharp - contrast) / (CONTRAST_TO_NOISE.sharp - CONTRAST_TO_NOISE.pooled),
        0,
        1,
      );
      let excess = (1 - pooling) * (voxels[offset] - walls.sharpLevel[n]);
      const [x, y, z] = [
        (at % width) * sx,
        (Math.floor(at / width) % height) * sy,
        Math.floor(offset / (width * height)) * sz,
      ];
      const wallMm = walls.wallMm[n];
      const outside = Math.sqrt((x - ridges.x[n]) ** 2 + (y - ridges.y[n]) ** 2 + (z - ridges.z[n]) ** 2) - wallMm;
      const beyond = clamp((outside - 0.7 * unit) / ((REACH.walls - 1) * wallMm + REACH.units * unit), 0, 1);
      excess -= beyond * ridges.contrast[n] * 0.5;
      if (voxels[offset] > order.boneLevel) continue;
      if (pooling > 0) {
        const stepMm = 1.1 * unit;
        let [sum, total] = [0, 0];
        for (let step = -2; step <= 2; step++) {
          const value = sample(
            x + step * stepMm * ridges.wx[n],
            y + step * stepMm * ridges.wy[n],
            z + step * stepMm * ridges.wz[n],
          );
          if (Number.isNaN(value)) continue;
          sum += (4 - Math.abs(step)) * value;
          total += 4 - Math.abs(step);
        }
        excess += pooling * (sum / total - walls.pooledLevel[n]);
      }
      if (excess > 0) mask.voxels[offset] = 1;
    }
  }
}
