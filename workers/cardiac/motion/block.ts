import { extent, range } from 'd3-array';
import type { Vec3 } from '../../../core/geometry/vec3';
import { clamp, taper } from '../../../core/statistics';
import { fftLength } from '../../imaging/filters/fft';
import { FAT_HU, hasLayer, LAYER_MM, LUNG_HU, slicesOf } from './beat';
import type { Beat } from './beat';
import { focusOf, smearRadiusMm, STILL } from './half-scan';
import type { Motion } from './half-scan';
import { BORDER_MM, holdLung, mobilityIn } from './mobility';
import type { Square } from './mobility';
import { bilinear, latticeAround, samplePlane } from './plane';
import type { Lattice } from './plane';
import { Refocuser } from './refocus';
import type { Patch, Unclipping } from './refocus';
import { roughnessOf } from './roughness';
import type { Window } from './roughness';
import type { Picture } from './tube';

/** Roughness is measured this far round the artery, and then fades out. */
const WINDOW_MM = { inner: 4, fading: 6 };
const SIZES = { least: 32, most: 64 };
/** The motion is only a first guess, so a clipped scan's shadows are restored with caution. */
const UNCLIPPING: Unclipping = { rounds: 4, haste: 1.6, firstDepth: 0.5, skirt: 0 };

type Layered = Window & { layers: number };

export interface BlockOptions {
  /** About what is to be undone. It sets the block's size, and the shadows of a clipped scan. */
  motion: Motion;
  /** Whether the lung's edge shares that motion. If not, the lung is left out. */
  movesLung: boolean;
  /** How far from its points the artery may yet lie. */
  spareMm?: number;
}

function showsLung(plane: Float32Array, mobility: Float32Array): boolean {
  for (let at = 0; at < plane.length; at++) if (plane[at] < LUNG_HU && mobility[at] > 0.5) return true;
  return false;
}

/**
 * The layers round a short piece of artery, in 1 mm pixels, which can be seen under any motion. Pictures keep the middle
 * of each smear in its place, so the artery's points hold whatever the motion.
 */
export class Block {
  readonly hasLung: boolean;
  private readonly refocuser: Refocuser;
  private readonly lattice: Lattice;
  private readonly layers: number[];
  private readonly patches: Patch[];
  private readonly windowMm: number;
  private spectra?: Float32Array[];
  private window?: Layered;
  private readonly values: Float32Array;
  /** The motion under which `values` are seen, unless a floor has been laid under them since. */
  private shown?: Motion;

  constructor(
    readonly beat: Beat,
    private readonly points: readonly Vec3[],
    { motion, movesLung, spareMm = 0 }: BlockOptions,
  ) {
    const [x, y, z] = [0, 1, 2].map((axis) => extent(points, (point) => point[axis]) as [number, number]);
    this.windowMm = spareMm + WINDOW_MM.inner;
    const widthMm =
      Math.max(x[1] - x[0], y[1] - y[0]) +
      2 * (this.windowMm + Math.max(WINDOW_MM.fading, smearRadiusMm(motion) + 2) + BORDER_MM / 2);
    const size = fftLength(clamp(widthMm, SIZES.least, SIZES.most));
    this.refocuser = Refocuser.of(size);
    this.lattice = latticeAround([(x[0] + x[1]) / 2, (y[0] + y[1]) / 2], size, 1);
    const beyond = 1 + Math.round(spareMm / LAYER_MM);
    this.layers = range(Math.round(z[0] / LAYER_MM) - beyond, Math.round(z[1] / LAYER_MM) + beyond + 1).filter(
      (layer) => hasLayer(beat, layer),
    );
    const planes = this.layers.map((layer) => samplePlane(beat.stack, slicesOf(beat, layer), this.lattice));
    const square: Square = {
      cornerMm: [this.lattice.left, this.lattice.top],
      pixelMm: [1, 1],
      size,
      zMm: (z[0] + z[1]) / 2,
    };
    const mobility = mobilityIn(square, beat.zone, this.windowMm + smearRadiusMm(motion));
    this.values = new Float32Array(size * size * (this.layers.length + 1));
    this.hasLung = planes.some((plane) => showsLung(plane, mobility));
    const holdsLung = this.hasLung && !movesLung;
    this.patches = planes.map((values) => ({ values, mobility: holdsLung ? mobility.slice() : mobility }));
    if (holdsLung) for (const patch of this.patches) holdLung(patch.mobility, patch.values, square);
    if (beat.clippedBelow === undefined) return;
    for (const pair of this.pairs()) this.refocuser.unclip(pair, beat.clippedBelow, motion, UNCLIPPING);
  }

  /** The total variation round the artery in the mean layer of the last picture, in millimetres of the blood's edge. */
  roughness(): number {
    const window = (this.window ??= this.windowOf());
    return roughnessOf(this.values, this.lattice.width, window, this.beat.bloodHu - FAT_HU) / window.layers;
  }

  /** With nothing darker than `floorHu`. It lasts until the next is asked for. */
  pictureUnder(motion: Motion, floorHu?: number): Picture {
    const { layers, values } = this;
    const { left, top, width: size } = this.lattice;
    const area = size * size;
    if (motion !== this.shown) this.show(motion);
    this.shown = floorHu === undefined ? motion : undefined;
    if (floorHu !== undefined)
      for (let at = 0; at < values.length; at++) if (values[at] < floorHu) values[at] = floorHu;
    const [perHu, firstLayer, last] = [1 / (this.beat.bloodHu - FAT_HU), layers[0], layers.length - 1];
    const within = (index: number, most: number): number => (index < 0 ? 0 : index > most ? most : index);
    return (xMm, yMm, zMm) => {
      const x = within(xMm - left, size - 1.001);
      const y = within(yMm - top, size - 1.001);
      const z = within(zMm / LAYER_MM - firstLayer, last);
      const u = x - (x | 0);
      const v = y - (y | 0);
      const at = (x | 0) + size * (y | 0) + area * (z | 0);
      const below = bilinear(values, at, size, u, v);
      return perHu * (below + (z - (z | 0)) * (bilinear(values, at + area, size, u, v) - below) - FAT_HU);
    };
  }

  private show(motion: Motion): void {
    const { refocuser, patches, values } = this;
    const area = this.lattice.width ** 2;
    if (motion === STILL) return patches.forEach((patch, n) => values.set(patch.values, n * area));
    const pairs = this.pairs();
    const spectra = (this.spectra ??= pairs.map((pair) => refocuser.movingPartOf(pair)));
    refocuser.aim(motion, focusOf([0, 0], motion));
    pairs.forEach((pair, n) => {
      const planes = refocuser.refocused(pair, spectra[n]);
      for (let part = 0; part < pair.length; part++) values.set(planes[part], (2 * n + part) * area);
    });
  }

  private pairs(): Patch[][] {
    return range(0, this.patches.length, 2).map((n) => this.patches.slice(n, n + 2));
  }

  private windowOf(): Layered {
    const { left, top, width: size } = this.lattice;
    const outerMm = this.windowMm + WINDOW_MM.fading;
    const gaps = this.layers.map((layer) => this.points.map(([, , z]) => Math.abs(z - layer * LAYER_MM)));
    const reachMm = Math.max(0.8 * LAYER_MM, Math.min(...gaps.flat()));
    const window: Layered = { places: [], weights: [], layers: 0 };
    gaps.forEach((gapsMm, n) => {
      const centres = this.points.filter((_, point) => gapsMm[point] <= reachMm);
      if (centres.length === 0) return;
      window.layers++;
      const [xs, ys] = [0, 1].map((axis) => Float64Array.from(centres, (centre) => centre[axis]));
      const span = (places: Float64Array, start: number): number[] => [
        Math.max(1, Math.floor(Math.min(...places) - outerMm - start)),
        Math.min(size - 1, Math.ceil(Math.max(...places) + outerMm - start)),
      ];
      const [[firstI, endI], [firstJ, endJ]] = [span(xs, left), span(ys, top)];
      for (let j = firstJ; j < endJ; j++) {
        for (let i = firstI; i < endI; i++) {
          let squared = Infinity;
          for (let m = 0; m < xs.length; m++) {
            const own = (left + i - xs[m]) ** 2 + (top + j - ys[m]) ** 2;
            if (own < squared) squared = own;
          }
          if (squared >= outerMm * outerMm) continue;
          window.places.push(i + size * (j + size * n));
          window.weights.push(taper(Math.sqrt(squared), this.windowMm, outerMm));
        }
      }
    });
    return window;
  }
}
