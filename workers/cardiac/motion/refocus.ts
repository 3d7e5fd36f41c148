import { binFrequency, Fft2 } from '../../imaging/filters/fft';
import { FAT_HU } from './beat';
import { travelOf } from './half-scan';
import type { Motion } from './half-scan';
import type { Vec2 } from './plane';

// It is edges that move, and not the regions between them. So the moving part of a patch is the image whose slopes are
// the patch's own, each weighted by its mobility. Cutting out the patch itself would give it a border, and undoing a
// motion that this border never had would shade the artery, by 100 HU beside the lung.

/** The kernels look up the cosine and the sine of a phase in a table with this many steps to a turn. */
const TURN_STEPS = 4096;
const ROOTS = new Float32Array(2 * TURN_STEPS);
for (let step = 0; step < TURN_STEPS; step++) {
  ROOTS[2 * step] = ROOTS[2 * ((step + TURN_STEPS / 4) % TURN_STEPS) + 1] = Math.cos((2 * Math.PI * step) / TURN_STEPS);
}
/** Blur and the artery's wall keep what lies this near a lumen above fat. */
const SKIRT_MM = 1.2;

/** How what clipping took away is guessed. */
export interface Unclipping {
  /** Many rounds drift, since the model is not exact. Each overshoots by `haste`, to settle sooner. */
  rounds: number;
  haste: number;
  /** The first guess, as a share of the way from the floor down to fat. */
  firstDepth: number;
  /** How far a lumen lifts its skirt above fat, as a share of what the lumen has above the floor. */
  skirt: number;
}

/** Two real images share one transform, as its real and its imaginary part. */
export type Pair = readonly [Float32Array, Float32Array];

export interface Patch {
  values: Float32Array;
  /** 0 at the border. */
  mobility: Float32Array;
}

/** The functions of native-assets/kernels/refocus.ts. */
type Kernels = Record<
  | 'aim'
  | 'turn'
  | 'turnTwice'
  | 'addPlane'
  | 'multiplyPlane'
  | 'divergence'
  | 'markClipped'
  | 'pullToFat'
  | 'restoreClipped',
  (...numbers: number[]) => void
>;

/** Four pairs, three single planes, and one for the frequencies. */
const SPARE_PLANES = 12;

const refocusers = new Map<string, Refocuser>();

/** Undoes motion in square patches of one size. What it returns lasts until its next call, apart from spectra. */
export class Refocuser {
  private readonly fft: Fft2<Kernels>;
  private readonly bytes: number;
  // All arrays lie in the kernels' memory.
  /** The transform's two planes, as one array and as two. */
  private readonly spectrum: Float32Array;
  private readonly parts: Pair;
  private readonly values: Pair;
  private readonly mobilities: Pair;
  private readonly marks: Pair;
  private readonly pulls: Pair;
  private readonly frequencies: Pair;
  /** Of each bin, in half turns. */
  private readonly angles: Float32Array;
  /** For each bin, the inverse of the Laplacian. */
  private readonly integration: Float32Array;
  /** For each bin, the phase that undoes the motion, in steps of the table. */
  private readonly phases: number;
  private readonly roots: number;

  private constructor(
    readonly size: number,
    private readonly pixelMm: Vec2,
  ) {
    const area = size * size;
    this.bytes = 4 * area;
    this.fft = new Fft2(size, size, { kernel: 'refocus', spareBytes: SPARE_PLANES * this.bytes + ROOTS.byteLength });
    let free = this.fft.spare;
    const floats = (length: number): Float32Array => {
      const array = new Float32Array(this.fft.kernels.memory.buffer, free, length);
      free += array.byteLength;
      return array;
    };
    this.spectrum = new Float32Array(this.fft.real.buffer, this.fft.real.byteOffset, 2 * area);
    this.parts = [this.fft.real, this.fft.imaginary];
    [this.values, this.mobilities, this.marks, this.pulls] = [0, 1, 2, 3].map((): Pair => [floats(area), floats(area)]);
    [this.angles, this.integration] = [floats(area), floats(area)];
    this.phases = floats(area).byteOffset;
    const [fx, fy] = (this.frequencies = [floats(size), floats(size)]);
    const roots = floats(ROOTS.length);
    roots.set(ROOTS);
    this.roots = roots.byteOffset;
    for (let n = 0; n < size; n++) [fx[n], fy[n]] = pixelMm.map((mm) => binFrequency(n, size) / mm);
    // The highest frequency has no sign, and so can take no phase.
    fx[size / 2] = fy[size / 2] = 0;
    const seconds = fx.map((_, n) => 2 * Math.cos((2 * Math.PI * n) / size) - 2);
    for (let j = 0, at = 0; j < size; j++) {
      for (let i = 0; i < size; i++, at++) {
        this.angles[at] = Math.atan2(fy[j], fx[i]) / Math.PI;
        this.integration[at] = at && 1 / (seconds[i] + seconds[j]);
      }
    }
  }

  /** This thread's one of that size. */
  static of(size: number, pixelMm: Vec2 = [1, 1]): Refocuser {
    const key = [size, ...pixelMm].join();
    const refocuser = refocusers.get(key) ?? new Refocuser(size, pixelMm);
    refocusers.set(key, refocuser);
    return refocuser;
  }

  /** The spectrum of what moves in one patch or two: the real plane, and then the imaginary. */
  movingPartOf(patches: readonly Patch[]): Float32Array {
    this.load(patches);
    this.transformMovingPart(patches.length);
    return this.spectrum.slice();
  }

  /** Sets the motion that is taken out. What lies at `[x, y]` from a pixel is then shown at that pixel. */
  aim(motion: Motion, [x, y]: Vec2 = [0, 0]): void {
    const [[dx, dy], [fx, fy]] = [travelOf(motion), this.frequencies];
    // Just off the lattice's own directions, so that opposite bins fall on the same side of the start.
    const start = motion.startAngle / Math.PI + 1e-4;
    const { phases, angles, size } = this;
    this.fft.kernels.aim(phases, angles.byteOffset, fx.byteOffset, fy.byteOffset, size, start, dx, dy, x, y);
  }

  /** The patches whose moving part has this spectrum, with the motion undone. */
  refocused(patches: readonly Patch[], spectrum: Float32Array): Pair {
    this.spectrum.set(spectrum);
    this.findChange(1);
    for (let n = 0; n < patches.length; n++) {
      this.values[n].set(patches[n].values);
      this.fft.kernels.addPlane(this.parts[n].byteOffset, this.values[n].byteOffset, this.bytes);
    }
    return this.parts;
  }

  /** What undoing each of two shares of the motion adds to one patch. */
  changesOf(spectrum: Float32Array, share: number, otherShare: number): Pair {
    this.spectrum.set(spectrum);
    this.fft.kernels.turnTwice(this.spectrum.byteOffset, this.bytes, this.phases, this.roots, share, otherShare);
    this.fft.inverse();
    return this.parts;
  }

  /**
   * Restores what clipping at `floorHu` took from one or two smeared patches, whose shadows hold much of the artery. In
   * focus, whatever lies below that floor is even fat or the skirt of something bright, and that tells how deep they were.
   */
  unclip(
    patches: readonly Patch[],
    floorHu: number,
    motion: Motion,
    { rounds, haste, firstDepth, skirt }: Unclipping,
  ): void {
    const { kernels } = this.fft;
    const { bytes, size } = this;
    const fatHu = Math.min(floorHu - 1, FAT_HU);
    const guessHu = floorHu + firstDepth * (fatHu - floorHu);
    const step = Math.max(1, Math.round(SKIRT_MM / this.pixelMm[0]));
    const [parts, values, mobilities, marks, pulls] = [
      this.parts,
      this.values,
      this.mobilities,
      this.marks,
      this.pulls,
    ].map((pair) => pair.map(({ byteOffset }) => byteOffset));
    this.load(patches);
    patches.forEach((_, n) => kernels.markClipped(marks[n], values[n], mobilities[n], bytes, floorHu, guessHu));
    this.aim(motion);
    for (let round = 0; round < rounds; round++) {
      this.transformMovingPart(patches.length);
      this.findChange(1);
      patches.forEach((_, n) => {
        kernels.addPlane(parts[n], values[n], bytes);
        kernels.pullToFat(pulls[n], parts[n], mobilities[n], size, step, fatHu, floorHu, skirt, haste);
        this.parts[n].set(this.pulls[n]);
      });
      this.fft.forward();
      this.findChange(-1);
      patches.forEach((_, n) => kernels.restoreClipped(values[n], marks[n], pulls[n], parts[n], bytes, floorHu));
    }
    patches.forEach((patch, n) => patch.values.set(this.values[n]));
  }

  private load(patches: readonly Patch[]): void {
    patches.forEach(({ values, mobility }, n) => {
      this.values[n].set(values);
      this.mobilities[n].set(mobility);
    });
  }

  /** Leaves the spectrum of what moves in the first `count` loaded patches. */
  private transformMovingPart(count: number): void {
    const { fft, parts, values, mobilities } = this;
    parts.forEach((part, n) => {
      if (n >= count) part.fill(0);
      else fft.kernels.divergence(part.byteOffset, values[n].byteOffset, mobilities[n].byteOffset, this.size);
    });
    fft.forward();
    for (const part of parts) fft.kernels.multiplyPlane(part.byteOffset, this.integration.byteOffset, this.bytes);
  }

  /** Turns the spectrum into what undoing a share of the motion adds. A negative share adds the motion. */
  private findChange(share: number): void {
    this.fft.kernels.turn(this.spectrum.byteOffset, this.bytes, this.phases, this.roots, share);
    this.fft.inverse();
  }
}
