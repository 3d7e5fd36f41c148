// The search for a smeared artery through a few layers. Pointers are byte addresses. All images have one row length,
// `stride`, and the `width` that is searched is a multiple of 16.

export { weightedSum } from './convolve';

/** What a step of one and of two pixels between layers costs, along each axis. */
const NEAR_COST: i16 = 2;
const FAR_COST: i16 = 10;

/**
 * How far each pixel stands above those `aside` bytes to its two sides, the brighter of which counts for `brighter` of
 * the whole, as a byte: `scale`·√(height − `noise`), and at most `most`.
 */
export function ridgeBytes(
  target: usize,
  source: usize,
  count: usize,
  aside: usize,
  brighter: f32,
  noise: f32,
  scale: f32,
  most: f32,
): void {
  for (let n: usize = 0; n < count; n += 4) {
    const at = source + (n << 2);
    const one = v128.load(at - aside);
    const other = v128.load(at + aside);
    const low = f32x4.pmin(one, other);
    const beside = f32x4.add(low, f32x4.mul(f32x4.splat(brighter), f32x4.sub(f32x4.pmax(one, other), low)));
    const height = f32x4.sub(f32x4.sub(v128.load(at), beside), f32x4.splat(noise));
    const root = f32x4.sqrt(f32x4.pmax(height, f32x4.splat(0)));
    const level = f32x4.pmin(f32x4.mul(root, f32x4.splat(scale)), f32x4.splat(most));
    // Adding 2²³ leaves the nearest whole number in the lowest byte.
    const whole = f32x4.add(level, f32x4.splat(8388608));
    v128.store32_lane(target + n, i8x16.shuffle(whole, whole, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), 0);
  }
}

/** The best of five scores that lie `step` bytes apart, each less the cost of coming from there. */
function bestNear(at: usize, step: usize): v128 {
  const near = i16x8.sub(i16x8.max_s(v128.load(at - step), v128.load(at + step)), i16x8.splat(NEAR_COST));
  const far = i16x8.sub(i16x8.max_s(v128.load(at - 2 * step), v128.load(at + 2 * step)), i16x8.splat(FAR_COST));
  return i16x8.max_s(v128.load(at), i16x8.max_s(near, far));
}

function sumOfFour(list: usize, at: usize): v128 {
  return i8x16.add(
    i8x16.add(v128.load(load<usize>(list) + at), v128.load(load<usize>(list, 4) + at)),
    i8x16.add(v128.load(load<usize>(list, 8) + at), v128.load(load<usize>(list, 12) + at)),
  );
}

/**
 * One layer of the search. Each pixel's score is the sum of the twelve bytes that `list` points to, `shift` bytes on,
 * less its cost, plus the best score near it in `before`. Scores and costs have 16 bits, and `room` is as large.
 */
export function addLayer(
  scores: usize,
  before: usize,
  room: usize,
  costs: usize,
  list: usize,
  shift: usize,
  width: usize,
  height: usize,
  stride: usize,
): void {
  const row = stride << 1;
  for (let start: usize = 0; start < height * row; start += row) {
    for (let n = start; n < start + (width << 1); n += 16) v128.store(room + n, inline.always(bestNear(before + n, 2)));
  }
  for (let start: usize = 0; start < height * stride; start += stride) {
    for (let n = start; n < start + width; n += 16) {
      const sums = i8x16.add(
        i8x16.add(inline.always(sumOfFour(list, shift + n)), inline.always(sumOfFour(list + 16, shift + n))),
        inline.always(sumOfFour(list + 32, shift + n)),
      );
      const at = n << 1;
      const low = i16x8.sub(i16x8.extend_low_i8x16_u(sums), v128.load(costs + at));
      const high = i16x8.sub(i16x8.extend_high_i8x16_u(sums), v128.load(costs + at, 16));
      v128.store(scores + at, i16x8.add(low, inline.always(bestNear(room + at, row))));
      v128.store(scores + at, i16x8.add(high, inline.always(bestNear(room + at + 16, row))), 16);
    }
  }
}

/** The pixel with the greatest score. */
export function bestPixel(scores: usize, width: usize, height: usize, stride: usize): usize {
  let best: i16 = i16.MIN_VALUE;
  let pixel: usize = 0;
  for (let start: usize = 0; start < height * stride; start += stride) {
    for (let n = start; n < start + width; n += 8) {
      if (!v128.any_true(i16x8.gt_s(v128.load(scores + (n << 1)), i16x8.splat(best)))) continue;
      for (let other = n; other < n + 8; other++) {
        const score = load<i16>(scores + (other << 1));
        if (score <= best) continue;
        best = score;
        pixel = other;
      }
    }
  }
  return pixel;
}

function costOf(step: i32): i32 {
  return step === 0 ? 0 : abs(step) === 1 ? NEAR_COST : FAR_COST;
}

/** The pixel of the layer before from which the best path reaches `pixel`. */
export function pixelBefore(before: usize, pixel: i32, stride: i32): i32 {
  let best = i32.MIN_VALUE;
  let from = pixel;
  for (let j = -2; j <= 2; j++) {
    for (let i = -2; i <= 2; i++) {
      const other = pixel + i + stride * j;
      const score = load<i16>(before + (other << 1)) - costOf(i) - costOf(j);
      if (score <= best) continue;
      best = score;
      from = other;
    }
  }
  return from;
}
