import { range } from 'd3-array';
import { clamp } from '../../../core/statistics';
import { compiledKernel } from '../../runtime/files/built-file';
import { placeOf } from './axial-stack';
import type { Beat } from './beat';
import { samplePlane } from './plane';
import type { Lattice, Vec2 } from './plane';

// A vessel that crosses a slice in focus is a ridge in every direction.

const DIRECTIONS = 8;
const MOST_EVIDENCE = 31;
const LEAST_SUM = 0.5 * DIRECTIONS * MOST_EVIDENCE;
/** An artery's ridge stands this high, as a share of the contrast between blood and fat. */
const FULL_RIDGE = 0.6;
const RIDGE_NOISE_HU = 12;
const RIDGE_ASIDE_MM = 3;
/** A lesser peak this near a greater one is part of it. */
const PEAK_REACH = 4;
/** The filters read this many rows beyond the image. */
const SPARE_ROWS = 6;

type Kernels = { addRidges: (...numbers: number[]) => void; memory: WebAssembly.Memory };

/** Searches slices within one rectangle of 1 mm pixels. */
export class RoundVessels {
  private readonly kernels = new WebAssembly.Instance(compiledKernel('round-vessels')).exports as Kernels;
  private readonly lattice: Lattice;
  private readonly plane: Float32Array;
  private readonly sums: Int32Array;

  constructor(area: Lattice) {
    const width = 4 * Math.ceil(area.width / 4);
    this.lattice = { ...area, width };
    const [count, spare] = [width * area.height, SPARE_ROWS * (width + 4)];
    const { memory } = this.kernels;
    memory.grow(Math.ceil((8 * (count + spare)) / 65_536));
    this.plane = new Float32Array(memory.buffer, 4 * spare, count);
    this.sums = new Int32Array(memory.buffer, 4 * (count + 2 * spare), count);
  }

  /** The places of the clear vessels in slice `k`, where arteries can lie. */
  in(beat: Beat, k: number): Vec2[] {
    const isWanted = beat.zone.at(placeOf(beat.stack.z, k));
    const { left, top, width } = this.lattice;
    this.sumRidges(beat, k);
    const found: Vec2[] = [];
    for (let at = 0; at < this.sums.length; at++) {
      if (this.sums[at] < LEAST_SUM || this.isOutdone(at)) continue;
      const place: Vec2 = [left + (at % width), top + Math.floor(at / width)];
      if (isWanted(...place)) found.push(place);
    }
    return found;
  }

  private sumRidges({ stack, fatHu, bloodHu }: Beat, k: number): void {
    const { plane, sums, lattice } = this;
    samplePlane(stack, { from: k, to: k + 1 }, lattice, plane);
    for (let n = 0; n < plane.length; n++) plane[n] = clamp(plane[n], fatHu, bloodHu);
    const scale = MOST_EVIDENCE / Math.sqrt(FULL_RIDGE * (bloodHu - fatHu));
    sums.fill(0);
    for (const direction of range(DIRECTIONS)) {
      const angle = (Math.PI * (direction + 0.5)) / DIRECTIONS;
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const offset = (x: number, y: number): number => 4 * (Math.round(x) + lattice.width * Math.round(y));
      const steps = [offset(-sin, cos), offset(-2 * sin, 2 * cos), offset(RIDGE_ASIDE_MM * cos, RIDGE_ASIDE_MM * sin)];
      const images = [sums.byteOffset, plane.byteOffset, plane.length];
      this.kernels.addRidges(...images, ...steps, RIDGE_NOISE_HU, scale, MOST_EVIDENCE);
    }
  }

  /** Whether a pixel near `at` is greater, or as great and earlier. */
  private isOutdone(at: number): boolean {
    const { sums } = this;
    const { width } = this.lattice;
    for (let row = at - PEAK_REACH * width; row <= at + PEAK_REACH * width; row += width) {
      for (let other = row - PEAK_REACH; other <= row + PEAK_REACH; other++) {
        if (sums[other] + Number(other < at) > sums[at]) return true;
      }
    }
    return false;
  }
}
