import { range } from 'd3-array';
import type { Vec3 } from '../../../core/geometry/vec3';
import { compiledKernel } from '../../runtime/files/built-file';
import { DARKEST_HU, FAT_HU, LAYER_MM, slicesOf } from './beat';
import type { Beat } from './beat';
import type { Motion } from './half-scan';
import { samplePlane } from './plane';
import type { Lattice } from './plane';
import { DIRECTION_COUNT, ENVELOPES, MOTIONS, RIDGE_FILTERS } from './shapes';

// A smear is a thin bright curve of known shape, along which every direction occurs once. So a layer is filtered for
// ridges in twelve directions, and each shape is a sum of twelve shifted images: a generalised Hough transform. For
// each shape, dynamic programming then finds the best path through a few layers.

const MOST_LAYERS = 7;
const MOST_EVIDENCE = 21;
const FULL_SCORE = DIRECTION_COUNT * MOST_EVIDENCE;
/** A wide artery's ridge stands this high, as a share of the contrast between blood and fat. */
const FULL_RIDGE = 0.7;
const RIDGE_NOISE_HU = 5;
/** The brighter side of a ridge counts for this share, so that a chamber's edge answers little. */
const BRIGHTER_SIDE = 0.8;
/** No smear reaches further from its middle. */
const MARGIN = 20;
/** The filters read this many rows beyond an image. */
const SPARE_ROWS = 10;
const NO_WAY = -20_000;
/** A motion's second path ends at least this far from its first. */
const APART = 4;

/** An artery through some layers of one heartbeat. Its points are the middles of its smears. */
export interface SmearPath {
  beat: Beat;
  points: Vec3[];
  motion: Motion;
  /** The sum over its layers of how like an artery it is there, from 0 to 1, less its costs. */
  score: number;
}

type Kernels = Record<
  'weightedSum' | 'ridgeBytes' | 'addLayer' | 'bestPixel' | 'pixelBefore',
  (...numbers: number[]) => number
> & { memory: WebAssembly.Memory };

/** Searches windows of one size, in 1 mm pixels. */
export class SmearPaths {
  private readonly kernels = new WebAssembly.Instance(compiledKernel('smear-paths')).exports as Kernels;
  private readonly stride: number;
  /** The pixels of a window and its margins. */
  private readonly area: number;
  private readonly plane: Float32Array;
  private readonly averaged: Float32Array;
  private readonly filters: { sources: Int32Array; weights: Float32Array; aside: number }[];
  /** For each layer, an image for each direction. */
  private readonly ridges: Uint8Array;
  private readonly lists: Int32Array;
  /** One of zeros, and then one for each layer. */
  private readonly scores: Int16Array[];
  private readonly room: Int16Array;
  private readonly costs: Int16Array;

  /** The width is a multiple of 16. */
  constructor(
    private readonly width: number,
    private readonly height: number,
  ) {
    const stride = (this.stride = width + 2 * MARGIN);
    const area = (this.area = stride * (height + 2 * MARGIN));
    const { memory } = this.kernels;
    const padded = area + 2 * SPARE_ROWS * stride;
    memory.grow(Math.ceil((padded * (16 + MOST_LAYERS * (DIRECTION_COUNT + 2)) + 64 * MOTIONS.length) / 65_536) + 1);
    let free = 0;
    const take = <Values extends Int16Array | Int32Array | Float32Array | Uint8Array>(
      Type: { new (buffer: ArrayBuffer, start: number, count: number): Values; BYTES_PER_ELEMENT: number },
      count: number,
      spare = 0,
    ): Values => {
      const values = new Type(memory.buffer, free + Type.BYTES_PER_ELEMENT * spare, count);
      free += 16 * Math.ceil((Type.BYTES_PER_ELEMENT * (count + 2 * spare)) / 16);
      return values;
    };
    const takeScores = (): Int16Array => {
      const all = take(Int16Array, stride * (height + 6)).fill(NO_WAY);
      return all.subarray(3 * stride);
    };
    [this.plane, this.averaged] = [0, 1].map(() => take(Float32Array, area, SPARE_ROWS * stride));
    this.filters = RIDGE_FILTERS.map(({ taps, aside }) => {
      const [sources, weights] = [take(Int32Array, taps.length), take(Float32Array, taps.length)];
      sources.set(taps.map(({ step: [i, j] }) => this.plane.byteOffset + 4 * (i + stride * j)));
      weights.set(taps.map(({ weight }) => weight));
      return { sources, weights, aside: 4 * (aside[0] + stride * aside[1]) };
    });
    this.ridges = take(Uint8Array, MOST_LAYERS * DIRECTION_COUNT * area);
    this.lists = take(Int32Array, DIRECTION_COUNT * MOTIONS.length);
    const first = this.ridges.byteOffset + MARGIN * (stride + 1);
    this.lists.set(ENVELOPES.flatMap((steps) => steps.map(([i, j], n) => first + n * area + i + stride * j)));
    this.scores = range(MOST_LAYERS + 1).map(takeScores);
    for (let j = 0; j < height; j++) this.scores[0].fill(0, stride * j, stride * j + width);
    [this.room, this.costs] = [takeScores(), takeScores()];
  }

  /** The two best paths of each possible motion through `layers`. `costAt` is what a place costs in each layer. */
  through(
    beat: Beat,
    layers: number[],
    { left, top }: Pick<Lattice, 'left' | 'top'>,
    costAt: (xMm: number, yMm: number) => number,
    isPossible: (motion: Motion) => boolean,
  ): SmearPath[] {
    const { kernels, width, height, stride, area, scores, room, costs, lists } = this;
    const lattice = { left: left - MARGIN, top: top - MARGIN, width: stride, height: area / stride, pixelMm: 1 };
    layers.forEach((layer, n) => this.findRidges(beat, layer, lattice, n));
    for (let j = 0; j < height; j++) {
      for (let i = 0; i < width; i++) costs[i + stride * j] = FULL_SCORE * costAt(left + i, top + j);
    }
    const last = scores[layers.length];
    const addresses = scores.map(({ byteOffset }) => byteOffset);
    const bestPath = (motion: Motion): SmearPath => {
      const end = kernels.bestPixel(last.byteOffset, width, height, stride);
      const score = last[end] / FULL_SCORE;
      const points: Vec3[] = [];
      for (let n = layers.length - 1, pixel = end; n >= 0; n--) {
        points.unshift([left + (pixel % stride), top + Math.floor(pixel / stride), layers[n] * LAYER_MM]);
        pixel = kernels.pixelBefore(addresses[n], pixel, stride);
      }
      for (let row = Math.max(0, end - APART * stride); row <= end + APART * stride; row += stride)
        if (row < height * stride) last.fill(NO_WAY, Math.max(0, row - APART), row + APART + 1);
      return { beat, points, motion, score };
    };
    return MOTIONS.flatMap((motion, pattern) => {
      if (!isPossible(motion)) return [];
      const list = lists.byteOffset + 4 * DIRECTION_COUNT * pattern;
      for (let n = 0; n < layers.length; n++) {
        const shift = n * DIRECTION_COUNT * area;
        const [to, from] = [addresses[n + 1], addresses[n]];
        kernels.addLayer(to, from, room.byteOffset, costs.byteOffset, list, shift, width, height, stride);
      }
      return [bestPath(motion), bestPath(motion)];
    });
  }

  private findRidges(beat: Beat, layer: number, lattice: Lattice, slot: number): void {
    const { kernels, plane, averaged, area } = this;
    const { bloodHu, fatHu } = beat;
    samplePlane(beat.stack, slicesOf(beat, layer), lattice, plane);
    for (let n = 0; n < area; n++)
      plane[n] = plane[n] < DARKEST_HU ? DARKEST_HU : plane[n] > bloodHu ? bloodHu : plane[n];
    const scale = MOST_EVIDENCE / Math.sqrt(FULL_RIDGE * (bloodHu - Math.max(FAT_HU, fatHu)));
    this.filters.forEach(({ sources, weights, aside }, direction) => {
      const target = this.ridges.byteOffset + (slot * DIRECTION_COUNT + direction) * area;
      kernels.weightedSum(averaged.byteOffset, area, sources.byteOffset, weights.byteOffset, weights.length);
      kernels.ridgeBytes(target, averaged.byteOffset, area, aside, BRIGHTER_SIDE, RIDGE_NOISE_HU, scale, MOST_EVIDENCE);
    });
  }
}
