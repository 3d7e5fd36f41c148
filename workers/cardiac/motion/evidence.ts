import { cross, range } from 'd3-array';
import type { Vec3 } from '../../../core/geometry/vec3';
import { median } from '../../../core/statistics';
import type { Piece } from './autofocus';
import { blurMmOf, envelopeAt, smearRadiusMm, STILL } from './half-scan';
import type { Motion } from './half-scan';
import { apartMm } from './plane';
import type { Vec2 } from './plane';
import { thinParts } from './thin-parts';
import { BRIGHTEST, clearestAmong, headingAt, lumensAlong } from './tube';
import type { Lumen, Picture } from './tube';

/** An artery before and after its motion is undone. Values are shares of the blood's contrast above fat. */
export interface Evidence {
  blurMm: number;
  /** The value where the smear is most like a lumen, and in the lumen that it becomes. */
  before: number;
  after: number;
  /** What lies round that lumen. */
  surround: number;
  /** How far that lumen stands above what lies round it, and by how much more than before. */
  relief: number;
  gain: number;
  /** Of all that is thin and bright nearby, the share that lies in the lumen. */
  gathered: number;
  /** How far below fat the smear's shadow reached. A clipped scan cannot show one, and counts as 1. */
  shadow: number;
  /** How far it lies inside the heart's outline. */
  depthMm: number;
  /** The growth in total variation round it, in millimetres of edge. */
  roughening: number;
}

const MOMENTS = range(-0.4, 0.45, 0.1);

/** What is thin and bright is weighed within this distance, and belongs to the lumen within the other. */
const NEIGHBOURHOOD_MM = 12;
const LUMEN_MM = 3;
/** Fainter than this is noise. */
const FAINT = 0.1;

function gatheredIn(picture: Picture, line: Vec3[]): number {
  const [x, y, z] = line[line.length >> 1];
  const own = line.filter((point) => Math.abs(point[2] - z) < LUMEN_MM);
  const size = 2 * NEIGHBOURHOOD_MM + 1;
  const patch = new Float32Array(size * size);
  for (let j = -NEIGHBOURHOOD_MM, at = 0; j <= NEIGHBOURHOOD_MM; j++) {
    for (let i = -NEIGHBOURHOOD_MM; i <= NEIGHBOURHOOD_MM; i++) patch[at++] = Math.max(0, picture(x + i, y + j, z));
  }
  const thin = thinParts(patch, size);
  let [inLumen, total] = [0, 1e-6];
  for (let at = 0; at < thin.length; at++) {
    const value = thin[at];
    if (value <= FAINT) continue;
    const place: Vec2 = [x + (at % size) - NEIGHBOURHOOD_MM, y + Math.floor(at / size) - NEIGHBOURHOOD_MM];
    if (apartMm(place, [x, y]) > NEIGHBOURHOOD_MM) continue;
    total += (value - FAINT) ** 2;
    if (own.some((point) => apartMm(place, [point[0], point[1]]) <= LUMEN_MM)) inLumen += (value - FAINT) ** 2;
  }
  return inLumen / total;
}

function shadowIn(picture: Picture, [x, y, z]: Vec3, motion: Motion): number {
  const reachMm = smearRadiusMm(motion) + LUMEN_MM / 2;
  const steps = range(-reachMm, reachMm);
  return -Math.min(...cross(steps, steps, (dx, dy) => picture(x + dx, y + dy, z)));
}

/** Blood can be tied into too bright a knot, which is no gain. What was brighter than blood already is calcium. */
function gainOf(smear: Lumen, lumen: Lumen): number {
  const inCalcium = smear.value > BRIGHTEST ? Math.max(0, 1 - smear.value / lumen.value) : 0;
  return lumen.relief - smear.relief + inCalcium;
}

function evidenceIn({ block, points, motion }: Piece): Evidence {
  // The shadows that were guessed for a clipped scan fit the motion whatever it is, so they are no evidence.
  const { clippedBelow, zone } = block.beat;
  const focused = block.pictureUnder(motion, clippedBelow);
  const lumens = lumensAlong(focused, points);
  const gathered = gatheredIn(
    focused,
    lumens.map(({ point }) => point),
  );
  const roughness = block.roughness();
  const scanned = block.pictureUnder(STILL, clippedBelow);
  const smear = [[0, 0], ...MOMENTS.map((t) => envelopeAt(motion, t))];
  const smears = lumens.map(({ point: [x, y, z] }, n) =>
    clearestAmong(
      scanned,
      smear.map(([dx, dy]): Vec3 => [x + dx, y + dy, z]),
      headingAt(points, n),
    ),
  );
  return {
    blurMm: blurMmOf(motion),
    before: median(smears.map(({ value }) => value)),
    after: median(lumens.map(({ value }) => value)),
    surround: median(lumens.map(({ surround }) => surround)),
    relief: median(lumens.map(({ relief }) => relief)),
    gain: median(lumens.map((lumen, n) => gainOf(smears[n], lumen))),
    gathered,
    shadow: clippedBelow === undefined ? shadowIn(scanned, lumens[lumens.length >> 1].point, motion) : 1,
    depthMm: zone.depthAt(...points[points.length >> 1]),
    roughening: roughness - block.roughness(),
  };
}

/** Medians see past a stenosis or a calcified plaque. */
export function usualOf(each: Evidence[]): Evidence {
  const middle = (key: keyof Evidence): number => median(each.map((evidence) => evidence[key]));
  return {
    blurMm: middle('blurMm'),
    before: middle('before'),
    after: middle('after'),
    surround: middle('surround'),
    relief: middle('relief'),
    gain: middle('gain'),
    shadow: middle('shadow'),
    gathered: middle('gathered'),
    depthMm: middle('depthMm'),
    roughening: middle('roughening'),
  };
}

export function evidenceOf(pieces: Piece[]): Evidence {
  return usualOf(pieces.map(evidenceIn));
}
