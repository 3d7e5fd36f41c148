import { eigenSymmetric } from '../../../core/geometry/eigen';
import { dot, moved, scaled } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { linearSampler } from '../../../core/image/sampler';
import type { Sampler } from '../../../core/image/sampler';
import type { Volume } from '../../../core/image/volume';
import type { Slab } from '../../filters/separable';
import type { Level } from './scale-space';
import type { Table } from './table';

/** A point where the blurred image peaks across a line: a candidate for a vessel's axis. */
export const RIDGE_COLUMNS = [
  ...(['x', 'y', 'z'] as const),
  // w₁, the direction along the line.
  ...(['wx', 'wy', 'wz'] as const),
  'sigmaMm',
  // The lesser curvature across the line, times σ²: largest at the scale of the vessel.
  'strength',
  // How far the finest scale is above tissue there.
  'contrast',
  // What the blurred image falls to on a typical side.
  'surround',
  // How far it stands above all its sides but one, in standard deviations of the noise.
  'significance',
  // Its fall on the brightest side over that on a typical side: 1 for a tube, 0 for a sheet or the rim of one.
  'isolation',
] as const;
export type Ridges = Table<(typeof RIDGE_COLUMNS)[number]>;

export interface RidgeOrder extends Level, Slab {
  finest: Volume;
  tissueLevel: number;
  noise: number;
}

/** No sensitivity accepts a ridge below these. */
const LEAST_SIGNIFICANCE = 2.5;
const LEAST_ROUNDNESS = 0.35;
const LEAST_FILLING = 0.8;
/** A peak belongs to the voxel that it lies in. A little more, so that none falls between two. */
const OWN_VOXEL = 0.6;
const STEEPEST_CLIMB = 1.2;
const POOLING_SIGMAS = 1.5;
const RAYS = 8;
const RAY_STOPS_SIGMAS = [2.2, 3.3, 4.5];
const RAY_COS = Array.from({ length: RAYS }, (_, ray) => Math.cos((2 * Math.PI * ray) / RAYS));
const RAY_SIN = Array.from({ length: RAYS }, (_, ray) => Math.sin((2 * Math.PI * ray) / RAYS));

const floors = new Float64Array(RAYS);

/** Fills `floors` with the lowest value on each ray across the line, highest first. Rays that leave the image don't count. */
function castRays(sample: Sampler, [x, y, z]: Vec3, u: Vec3, v: Vec3, sigmaMm: number): number {
  let count = 0;
  for (let ray = 0; ray < RAYS; ray++) {
    const dx = sigmaMm * (RAY_COS[ray] * u[0] + RAY_SIN[ray] * v[0]);
    const dy = sigmaMm * (RAY_COS[ray] * u[1] + RAY_SIN[ray] * v[1]);
    const dz = sigmaMm * (RAY_COS[ray] * u[2] + RAY_SIN[ray] * v[2]);
    let floor = Infinity;
    for (const stop of RAY_STOPS_SIGMAS) floor = Math.min(floor, sample(x + stop * dx, y + stop * dy, z + stop * dz));
    if (floor === Infinity) continue;
    let at = count++;
    for (; at > 0 && floors[at - 1] < floor; at--) floors[at] = floors[at - 1];
    floors[at] = floor;
  }
  return count;
}

/** Appends the row of the ridge that passes through voxel (i, j, k), if one does. */
function examine(
  order: RidgeOrder,
  [sample, sampleFinest]: Sampler[],
  i: number,
  j: number,
  k: number,
  rows: number[],
): void {
  const { image, sigmaMm, tissueLevel, noise } = order;
  const { voxels: f, grid } = image;
  const [width, height, depth] = grid.size;
  const [sx, sy, sz] = grid.spacing;
  const at = i + width * (j + height * k);
  // The steps back and forth along each axis. At a face the image is mirrored, so a vessel cut by it is still a ridge.
  const [x0, x1] = [i > 0 ? -1 : 1, i < width - 1 ? 1 : -1];
  const [y0, y1] = [j > 0 ? -width : width, j < height - 1 ? width : -width];
  const [z0, z1] = [(k > 0 ? -1 : 1) * width * height, (k < depth - 1 ? 1 : -1) * width * height];
  const value = f[at];
  if (
    value < Math.max(f[at + x0], f[at + x1]) &&
    value < Math.max(f[at + y0], f[at + y1]) &&
    value < Math.max(f[at + z0], f[at + z1])
  )
    return;
  const xx = (f[at + x0] + f[at + x1] - 2 * value) / (sx * sx);
  const yy = (f[at + y0] + f[at + y1] - 2 * value) / (sy * sy);
  const zz = (f[at + z0] + f[at + z1] - 2 * value) / (sz * sz);
  if (-(xx + yy + zz) * sigmaMm * sigmaMm < 0.8 * noise) return;
  const xy = (f[at + x0 + y0] + f[at + x1 + y1] - f[at + x0 + y1] - f[at + x1 + y0]) / (4 * sx * sy);
  const xz = (f[at + x0 + z0] + f[at + x1 + z1] - f[at + x0 + z1] - f[at + x1 + z0]) / (4 * sx * sz);
  const yz = (f[at + y0 + z0] + f[at + y1 + z1] - f[at + y0 + z1] - f[at + y1 + z0]) / (4 * sy * sz);
  const { values, vectors } = eigenSymmetric([xx, yy, zz, xy, xz, yz]);
  if (values[1] > 0.15 * values[2]) return;

  const [w1, w2, normal] = vectors;
  const gradient: Vec3 = [
    (f[at + x1] - f[at + x0]) / (2 * sx),
    (f[at + y1] - f[at + y0]) / (2 * sy),
    (f[at + z1] - f[at + z0]) / (2 * sz),
  ];
  const strength = -values[1] * sigmaMm * sigmaMm;
  // The flank of a bend or of a blob curves as a line does, but climbs steeply along it.
  if (Math.abs(dot(gradient, w1)) * sigmaMm > STEEPEST_CLIMB * strength) return;
  const shift = moved(scaled(w2, -dot(gradient, w2) / values[1]), normal, -dot(gradient, normal) / values[2]);
  if (Math.max(Math.abs(shift[0]) / sx, Math.abs(shift[1]) / sy, Math.abs(shift[2]) / sz) > OWN_VOXEL) return;
  const place = moved<Vec3>([i * sx, j * sy, k * sz], shift);

  const peak = value + dot(gradient, shift) / 2;
  const along = (sign: number): number =>
    Math.min(1.5 * peak - 0.5 * tissueLevel, sample(...moved(place, w1, sign * POOLING_SIGMAS * sigmaMm)));
  const centre = Math.min(peak, (2 * peak + along(1) + along(-1)) / 4);
  const rays = castRays(sample, place, w2, normal, sigmaMm);
  if (rays < 3) return;
  const surround = floors[(rays - 1) >> 1];
  const significance = (centre - Math.max(floors[1], tissueLevel)) / noise;
  const fall = centre - Math.max(surround, tissueLevel);
  if (significance < LEAST_SIGNIFICANCE || centre - floors[1] < LEAST_ROUNDNESS * (centre - surround)) return;
  const isolation = (centre - Math.max(floors[0], tissueLevel)) / fall;
  const crest = sampleFinest(...place);
  // Several vessels close together blur into one ridge, which is hollow.
  if (crest - surround < LEAST_FILLING * (centre - surround) || crest <= tissueLevel || crest === Infinity) return;
  rows.push(...place, ...w1, sigmaMm, strength, crest - tissueLevel, surround, significance, isolation);
}

/** The ridges of a slab of one level, as rows of `RIDGE_COLUMNS`. */
export function findRidges(order: RidgeOrder): Float32Array {
  const { image, tissueLevel, noise, from, to } = order;
  const { voxels } = image;
  const [width, height] = image.grid.size;
  const samplers = [image, order.finest].map((volume) => linearSampler(volume, Infinity));
  const least = tissueLevel + LEAST_SIGNIFICANCE * noise;
  const rows: number[] = [];
  for (let k = from; k < to; k++) {
    for (let j = 0; j < height; j++) {
      const start = width * (j + height * k);
      for (let i = 0; i < width; i++) if (voxels[start + i] > least) examine(order, samplers, i, j, k, rows);
    }
  }
  return Float32Array.from(rows);
}
