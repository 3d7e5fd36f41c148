/** The smears that are tried, and the filters that find their parts. */
import { cross, least, range } from 'd3-array';
import { envelopeAt, STILL, travelMmOf } from './half-scan';
import type { Motion } from './half-scan';
import type { Vec2 } from './plane';

/** The kernels assume this. */
export const DIRECTION_COUNT = 12;
const MOST_TRAVEL_MM = 29;
/** A ridge is averaged along its length by a Gaussian of this width. */
const ALONG_MM = 4;
const ASIDE_MM = 2.3;

const NORMALS = range(DIRECTION_COUNT).map((n): Vec2 => {
  const angle = (Math.PI * (n + 0.5)) / DIRECTION_COUNT;
  return [Math.cos(angle), Math.sin(angle)];
});

/** The whole pixels nearest a place on a ridge. An error along the ridge hardly matters. */
function pixelFor([x, y]: Vec2, [cos, sin]: Vec2): Vec2 {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const errorOf = ([i, j]: Vec2): number =>
    ((i - x) * cos + (j - y) * sin) ** 2 + 0.1 * ((j - y) * cos - (i - x) * sin) ** 2;
  return least<Vec2>(cross([left, left + 1], [top, top + 1]), errorOf) ?? [left, top];
}

/** For each direction, the pixels that are averaged along a ridge, and the step to its side. */
export const RIDGE_FILTERS = NORMALS.map(([cos, sin]) => {
  const taps = cross(range(-8, 9), range(-8, 9), (i, j) => ({
    step: [i, j] as Vec2,
    weight: Math.max(0, 1 - Math.abs(i * cos + j * sin)) * Math.exp(-0.5 * ((j * cos - i * sin) / ALONG_MM) ** 2),
  })).filter(({ weight }) => weight > 0.12);
  const total = taps.reduce((sum, { weight }) => sum + weight, 0);
  return {
    taps: taps.map(({ step, weight }) => ({ step, weight: weight / total })),
    aside: pixelFor([ASIDE_MM * cos, ASIDE_MM * sin], [cos, sin]),
  };
});

/** The first stands still. A star changes slowly with its travel, so it takes longer steps. */
export const MOTIONS: Motion[] = [
  STILL,
  ...range(DIRECTION_COUNT)
    .flatMap((start) =>
      cross(
        [-25, -20, -16, -12, -9, -6, -3, 0, 3, 6, 9, 12, 16, 20, 25],
        [-22, -14, -7, 0, 7, 14, 22],
        (crescentMm, starMm) => ({
          startAngle: (Math.PI * start) / DIRECTION_COUNT,
          crescentMm,
          starMm,
        }),
      ),
    )
    .filter((motion) => travelMmOf(motion) > 0 && travelMmOf(motion) < MOST_TRAVEL_MM),
];

/** For each motion and direction, where that part of the smear lies. */
export const ENVELOPES = MOTIONS.map((motion) =>
  NORMALS.map((normal, direction) => {
    const turns = (direction + 0.5) / DIRECTION_COUNT - motion.startAngle / Math.PI;
    return pixelFor(envelopeAt(motion, turns - Math.floor(turns) - 0.5), normal);
  }),
);
