/**
 * Tries every motion on the places that a course has found. The search for shapes knows where an artery is, but hardly
 * tells a star from a dot. Here each motion is really undone, and the lumen that it leaves is judged.
 */
import { range, sum } from 'd3-array';
import { normalized, perpendiculars } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { mean, taper } from '../../../core/statistics';
import { FAT_HU, LAYER_MM, slicesOf } from './beat';
import { blurMmOf, focusOf, smearRadiusMm, STILL } from './half-scan';
import type { Motion } from './half-scan';
import { mobilityIn } from './mobility';
import { bilinear, peakOffset, samplePlane } from './plane';
import type { Vec2 } from './plane';
import type { PossibleMotions } from './possible-motions';
import { Refocuser } from './refocus';
import type { Patch } from './refocus';
import { roughnessOf } from './roughness';
import type { Window } from './roughness';
import { MOTIONS } from './shapes';
import type { SmearPath } from './smear-paths';
import { lumenAt } from './tube';
import type { Picture } from './tube';

const SIZE = 48;
const MIDDLE = SIZE / 2;
/** The path may have followed any part of the smear, so the lumen is sought this far beyond it, and at most so far. */
const REACH_MM = { spare: 2.5, most: 12 };
/** Further outside the heart's outline lies the sternum, which would outshine a smear. */
const LEAST_DEPTH_MM = -2;
const FAINTEST_LUMEN = 0.25;
/** A clipped pixel is taken to lie this far below the floor, and so is a share of one that is nearly there. */
const CLIPPED = { belowHu: 60, nearHu: 25 };
/** What a millimetre of edge costs, beside a perfect lumen. */
const ROUGHNESS_COST = 0.012;
/** A lumen that looks this clear as it was scanned has no greater blur than this. */
const CLEAR = { look: 0.45, blurMm: 1.1 };
/** A motion that leaves a lumen this much less clear than another does is not kept. */
const OUT_OF_THE_RUNNING = 0.25;
/** At this slope from the slices' normal, a gain counts half. */
const TELLING_SLOPE = 2;

const WINDOW: Window = { places: [], weights: [] };
for (let at = 0; at < SIZE * SIZE; at++) {
  const weight = taper(Math.hypot((at % SIZE) - MIDDLE, Math.floor(at / SIZE) - MIDDLE), 11, 17);
  if (weight === 0) continue;
  WINDOW.places.push(at);
  WINDOW.weights.push(weight);
}

/** The mean of a path's layers, each shifted so that the path stands upright. Motion does the same to it as to each. */
class Section implements Patch {
  readonly values = new Float32Array(SIZE * SIZE);
  readonly mobility: Float32Array;
  readonly tried: SmearPath[] = [];
  private readonly middle: Vec3;
  private readonly slope: Vec2;
  private readonly across: [Vec3, Vec3];
  private readonly contrastHu: number;
  private readonly roughness: number;
  /** The first motion is to stand still. */
  private stillLook?: number;
  private clearest = 0;

  constructor(
    private readonly path: SmearPath,
    private readonly isPossible: (motion: Motion) => boolean,
  ) {
    const { beat, points } = path;
    const { values } = this;
    const [x, y, z] = [0, 1, 2].map((axis) => mean(points.map((point) => point[axis])));
    const moment = (axis: number): number => sum(points, (point) => point[axis] * (point[2] - z));
    this.middle = [x, y, z];
    this.slope = points.length > 1 ? [moment(0) / moment(2), moment(1) / moment(2)] : [0, 0];
    this.across = perpendiculars(normalized([...this.slope, 1]));
    this.contrastHu = beat.bloodHu - FAT_HU;
    for (const [left, top, zMm] of this.lineThrough(-MIDDLE, -MIDDLE)) {
      const lattice = { left, top, width: SIZE, height: SIZE, pixelMm: 1 };
      const plane = samplePlane(beat.stack, slicesOf(beat, Math.round(zMm / LAYER_MM)), lattice);
      for (let at = 0; at < values.length; at++) values[at] += plane[at] / points.length;
    }
    const { clippedBelow = -Infinity } = beat;
    for (let at = 0; at < values.length; at++)
      values[at] -= CLIPPED.belowHu * Math.max(0, 1 - (values[at] - clippedBelow) / CLIPPED.nearHu);
    const cornerMm: Vec2 = [x - MIDDLE, y - MIDDLE];
    this.mobility = mobilityIn({ cornerMm, pixelMm: [1, 1], size: SIZE, zMm: z }, beat.zone, REACH_MM.most);
    this.roughness = roughnessOf(values, SIZE, WINDOW, this.contrastHu);
  }

  wants(motion: Motion): boolean {
    const isClear = this.path.motion === STILL && (this.stillLook ?? 0) > CLEAR.look;
    return this.isPossible(motion) && !(isClear && blurMmOf(motion) > CLEAR.blurMm);
  }

  /** Notes the clearest lumen of `focused`, which has `motion` undone. */
  note(motion: Motion, focused: Float32Array): void {
    const { path, contrastHu, slope } = this;
    const least = path.beat.clippedBelow === undefined ? -Infinity : 0;
    const picture: Picture = (x, y, z) => {
      const i = Math.max(0, Math.min(SIZE - 1.001, x - slope[0] * z));
      const j = Math.max(0, Math.min(SIZE - 1.001, y - slope[1] * z));
      const hu = bilinear(focused, (i | 0) + SIZE * (j | 0), SIZE, i - (i | 0), j - (j | 0));
      return Math.max(least, (hu - FAT_HU) / contrastHu);
    };
    const reach = Math.min(REACH_MM.most, smearRadiusMm(motion) + smearRadiusMm(path.motion) / 2 + REACH_MM.spare);
    const faintestHu = FAT_HU + FAINTEST_LUMEN * contrastHu;
    let [clarity, x, y] = [0, MIDDLE, MIDDLE];
    for (let j = Math.ceil(MIDDLE - reach); j <= MIDDLE + reach; j++) {
      const half = Math.sqrt(reach * reach - (j - MIDDLE) ** 2);
      for (let i = Math.ceil(MIDDLE - half), at = i + SIZE * j; i <= MIDDLE + half; i++, at++) {
        const hu = focused[at];
        if (hu < faintestHu || hu < focused[at - 1] || hu < focused[at + 1]) continue;
        if (hu < focused[at - SIZE] || hu < focused[at + SIZE]) continue;
        const u = i + peakOffset(focused[at - 1], hu, focused[at + 1]);
        const v = j + peakOffset(focused[at - SIZE], hu, focused[at + SIZE]);
        const lumen = lumenAt(picture, [u, v, 0], this.across);
        if (lumen.clarity > clarity && this.isInHeart(u, v)) [clarity, x, y] = [lumen.clarity, u, v];
      }
    }
    this.clearest = Math.max(this.clearest, clarity);
    if (clarity < this.clearest - OUT_OF_THE_RUNNING) return;
    const roughening = roughnessOf(focused, SIZE, WINDOW, contrastHu) - this.roughness;
    const look = clarity - ROUGHNESS_COST * roughening;
    this.stillLook ??= look;
    // A leaning artery is an ellipse, which a false motion can tie into a knot.
    const trust = 1 / (1 + (Math.hypot(...slope) / TELLING_SLOPE) ** 2);
    const score = path.points.length * Math.min(look, this.stillLook + trust * (look - this.stillLook));
    this.tried.push({ beat: path.beat, points: this.lineThrough(x - MIDDLE, y - MIDDLE), motion, score });
  }

  private isInHeart(i: number, j: number): boolean {
    const [x, y, z] = this.middle;
    return this.path.beat.zone.depthAt(x + i - MIDDLE, y + j - MIDDLE, z) > LEAST_DEPTH_MM;
  }

  /** The straight line that best fits the path, moved by a step. */
  private lineThrough(dx: number, dy: number): Vec3[] {
    const { middle, slope } = this;
    return this.path.points.map(([, , z]) => [
      middle[0] + dx + slope[0] * (z - middle[2]),
      middle[1] + dy + slope[1] * (z - middle[2]),
      z,
    ]);
  }
}

/** For each path, the artery near it under each motion that may explain it. */
export function underEveryMotion(paths: SmearPath[], possibleAt: PossibleMotions): SmearPath[][] {
  const refocuser = Refocuser.of(SIZE);
  const sections = paths.map(
    (path) => new Section(path, possibleAt(path.beat, path.points[path.points.length >> 1][2])),
  );
  const pairs = range(0, sections.length, 2).map((n) => sections.slice(n, n + 2));
  const spectra = pairs.map((pair) => refocuser.movingPartOf(pair));
  for (const motion of MOTIONS) {
    const wanted = sections.filter((section) => section.wants(motion));
    if (wanted.length === 0) continue;
    refocuser.aim(motion, focusOf([0, 0], motion));
    pairs.forEach((pair, n) => {
      if (!pair.some((section) => wanted.includes(section))) return;
      const planes = refocuser.refocused(pair, spectra[n]);
      pair.forEach((section, part) => wanted.includes(section) && section.note(motion, planes[part]));
    });
  }
  return sections.map(({ tried }) => tried);
}
