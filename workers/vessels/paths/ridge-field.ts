import { boxAround } from '../../../core/geometry/box';
import type { PatientBox } from '../../../core/geometry/box';
import { NEIGHBOUR_STEPS } from '../../../core/geometry/directions';
import { eigenSymmetric } from '../../imaging/filters/eigen';
import { cornersOf, PATIENT_AXES, voxelCount } from '../../../core/geometry/grid';
import type { Grid } from '../../../core/geometry/grid';
import { dot, moved, norm, normalized, patientPoint, perAxis } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import { linearSampler } from '../../../core/image/sampler';
import type { Sampler } from '../../../core/image/sampler';
import { createVolume } from '../../../core/image/volume';
import { gaussianBlur } from '../../imaging/filters/gaussian';
import { bloodContrast } from '../tracking/intensity-model';
import type { IntensityModel } from '../tracking/intensity-model';
import { applyNetwork } from './network';

export const LATTICE_MM = 0.8;
/** Calcium counts as little more than blood. */
export const BRIGHTEST = 1.1;
const SMOOTHING_MM = 0.55;
/** How far to either side a ridge is compared, in lattice steps: for thin vessels, and for wide ones. */
const REACHES = [2.6, 5];
/** The lattice goes on this many steps beyond the region, for the comparisons. */
const RIM = 6;
/** The region is laid out in cubes of this many steps. */
const BLOCK = 4;
/** A ridge this high is plainly a vessel. */
const PLAIN_RIDGE = 0.3;
const LINES = NEIGHBOUR_STEPS.slice(0, 13);
const DYADS = LINES.map(normalized).map(([x, y, z]) => [x * x, y * y, z * z, x * y, x * z, y * z]);

function sampleRow(model: IntensityModel, start: PatientPoint, row: Float32Array): void {
  const [background, scale] = [model.background, 1 / bloodContrast(model)];
  model.probe.addRay(start, [1, 0, 0], 0, LATTICE_MM, row.length);
  const values = model.probe.read();
  for (let n = 0; n < row.length; n++) row[n] = Math.min(BRIGHTEST, Math.max(0, (values[n] - background) * scale));
}

/**
 * A scan on a lattice, with how much each point looks like the middle of a vessel. The points are whole multiples of
 * the spacing in patient space, so no crop or padding moves them. They are known by their offsets.
 */
export class RidgeField {
  readonly grid: Grid;
  /** From 0 for the background to 1 for blood. Calcium counts as blood. */
  readonly brightness: Float32Array;
  /** 1 for the points in the region of interest, which are the only ones to have a ridge. */
  readonly isOpen: Uint8Array;
  readonly strides: Vec3;
  /** Found when first asked for, and stored plus 1, so that 0 means not yet. */
  private readonly ridges: Float32Array;
  private readonly reaches: Int32Array;
  /** Given a network: its probability that a point is on a vessel's centreline, and the same between the points. */
  readonly centreness?: Float32Array;
  readonly guide?: Sampler;

  /** `depthMm` says how far inside the region of interest a place is. */
  constructor(
    readonly model: IntensityModel,
    box: PatientBox,
    depthMm: (place: PatientPoint) => number = () => Infinity,
    network?: number[][],
  ) {
    const scan = boxAround(cornersOf(model.grid));
    const low = perAxis((axis) => Math.ceil(Math.max(box.min[axis], scan.min[axis]) / LATTICE_MM));
    const high = perAxis((axis) => Math.floor(Math.min(box.max[axis], scan.max[axis]) / LATTICE_MM));
    const first = perAxis((axis) => BLOCK * Math.floor((low[axis] - RIM) / BLOCK));
    const size = perAxis((axis) => BLOCK * Math.max(1, Math.ceil((high[axis] + RIM + 1 - first[axis]) / BLOCK)));
    const origin = patientPoint(...perAxis((axis) => first[axis] * LATTICE_MM));
    this.grid = { size, origin, spacing: [LATTICE_MM, LATTICE_MM, LATTICE_MM], axes: PATIENT_AXES };
    this.strides = [1, size[0], size[0] * size[1]];
    this.isOpen = new Uint8Array(voxelCount(this.grid));
    const lattice = createVolume(this.grid, Float32Array);
    const isInside = (axis: number, index: number): boolean =>
      index >= low[axis] - first[axis] && index <= high[axis] - first[axis];
    for (let k = 0; k < size[2]; k += BLOCK) {
      for (let j = 0; j < size[1]; j += BLOCK) {
        const corner = j * size[0] + k * this.strides[2];
        const middle = moved(this.placeOf(corner), [1, 1, 1], (LATTICE_MM * (BLOCK - 1)) / 2);
        const depths = Array.from({ length: size[0] / BLOCK }, (_, n) =>
          depthMm(moved(middle, [BLOCK * LATTICE_MM, 0, 0], n)),
        );
        const spanOf = (leastMm: number): number[] => [
          BLOCK *
            Math.max(
              0,
              depths.findIndex((mm) => mm > leastMm),
            ),
          BLOCK * (1 + depths.findLastIndex((mm) => mm > leastMm)),
        ];
        const [[from, to], open] = [spanOf(-RIM * LATTICE_MM), spanOf(0)];
        for (let n = 0; n < BLOCK * BLOCK && to > 0; n++) {
          const [down, up] = [n % BLOCK, Math.floor(n / BLOCK)];
          const row = corner + down * size[0] + up * this.strides[2];
          sampleRow(model, this.placeOf(row + from), lattice.voxels.subarray(row + from, row + to));
          if (isInside(1, j + down) && isInside(2, k + up))
            this.isOpen.fill(
              1,
              row + Math.max(open[0], low[0] - first[0]),
              row + Math.min(open[1], high[0] - first[0] + 1),
            );
        }
      }
    }
    this.brightness = gaussianBlur(lattice, SMOOTHING_MM).voxels;
    if (network) {
      applyNetwork(network, lattice.voxels, this.isOpen, size);
      [this.centreness, this.guide] = [lattice.voxels, linearSampler(lattice, 0)];
    }
    this.ridges = new Float32Array(voxelCount(this.grid));
    const strideOf = (line: Vec3, reach: number): number =>
      dot(
        perAxis((axis) => line[axis] * Math.round(reach / norm(line))),
        this.strides,
      );
    this.reaches = Int32Array.from(REACHES.flatMap((reach) => LINES.map((line) => strideOf(line, reach))));
  }

  placeOf(offset: number): PatientPoint {
    const { origin, size } = this.grid;
    const [j, k] = [((offset / size[0]) | 0) % size[1], (offset / this.strides[2]) | 0];
    return patientPoint(
      origin[0] + LATTICE_MM * (offset % size[0]),
      origin[1] + LATTICE_MM * j,
      origin[2] + LATTICE_MM * k,
    );
  }

  /** A point in the middle of the block that holds `offset`, which can stand for it in whatever changes slowly. */
  middleOfBlock(offset: number): number {
    const [, row, plane] = this.strides;
    const inBlock = (offset % BLOCK) + (((offset / row) | 0) % BLOCK) * row + (((offset / plane) | 0) % BLOCK) * plane;
    return offset - inBlock + (BLOCK / 2) * (1 + row + plane);
  }

  /** The nearest point, or -1 if that is not open. */
  offsetOf(place: Vec3): number {
    const { origin, size } = this.grid;
    let offset = 0;
    for (let axis = 0; axis < 3; axis++) {
      const index = Math.round((place[axis] - origin[axis]) / LATTICE_MM);
      if (!(index >= 0 && index < size[axis])) return -1;
      offset += index * this.strides[axis];
    }
    return this.isOpen[offset] ? offset : -1;
  }

  /** How far a point stands above the brighter of its two neighbours on a line. */
  private dropAt(offset: number, line: number, values = this.brightness): number {
    const ahead = values[offset + this.reaches[line]];
    const behind = values[offset - this.reaches[line]];
    const drop = values[offset] - (ahead > behind ? ahead : behind);
    return drop > 0 ? drop : 0;
  }

  /**
   * The mean drop over 13 lines through a point, at the reach where that is greater. A tube drops along most lines, a
   * motion smear along a few, and the edge of a chamber along none.
   */
  ridgeAt(offset: number): number {
    if (this.ridges[offset] === 0) {
      let thin = 0;
      let wide = 0;
      for (let line = 0; line < LINES.length; line++) {
        thin += this.dropAt(offset, line);
        wide += this.dropAt(offset, LINES.length + line);
      }
      this.ridges[offset] = 1 + Math.max(thin, 0.35 * thin + 0.65 * wide) / LINES.length;
    }
    return this.ridges[offset] - 1;
  }

  /** How much a point looks like a centreline: by the network if there is one, and else by its ridge. */
  heightAt(offset: number): number {
    return this.centreness?.[offset] ?? this.ridgeAt(offset);
  }

  /** The direction of least drop. */
  directionAt(offset: number): Vec3 {
    const values = this.centreness ?? this.brightness;
    const tensor: [number, number, number, number, number, number] = [0, 0, 0, 0, 0, 0];
    for (let line = 0; line < LINES.length; line++) {
      const drop = this.dropAt(offset, line, values) + 0.5 * this.dropAt(offset, LINES.length + line, values);
      for (let n = 0; n < tensor.length; n++) tensor[n] += drop * DYADS[line][n];
    }
    return eigenSymmetric(tensor).vectors[2];
  }

  /** What a millimetre of path costs: about 1 in a plain vessel, 20 in a chamber and 50 in fat. */
  costAt(offset: number): number {
    const plainness = this.centreness
      ? 2.5 * this.centreness[offset]
      : Math.min(1.3, this.ridgeAt(offset) / PLAIN_RIDGE) ** 2;
    return 1 / (0.02 + 0.03 * this.brightness[offset] + plainness);
  }
}
