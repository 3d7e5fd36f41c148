// The search for vessels that cross a slice. Pointers are byte addresses, and `count` is a multiple of 4.

/** The sum of five floats on a line through each of four places. `near` and `far` are byte offsets along it. */
function lineSum(at: usize, near: usize, far: usize): v128 {
  const inner = f32x4.add(v128.load(at - near), v128.load(at + near));
  return f32x4.add(f32x4.add(inner, v128.load(at)), f32x4.add(v128.load(at - far), v128.load(at + far)));
}

/**
 * Adds how far a short line through each pixel stands above the brighter of two lines beside it, `aside` bytes away, as
 * an integer: `scale`·√(height − `noise`), and at most `most`. An edge is as bright as one side, and so gives 0.
 */
export function addRidges(
  target: usize,
  source: usize,
  count: usize,
  near: usize,
  far: usize,
  aside: usize,
  noise: f32,
  scale: f32,
  most: f32,
): void {
  for (let n: usize = 0; n < count; n += 4) {
    const at = source + (n << 2);
    const beside = f32x4.pmax(
      inline.always(lineSum(at - aside, near, far)),
      inline.always(lineSum(at + aside, near, far)),
    );
    const height = f32x4.mul(f32x4.sub(inline.always(lineSum(at, near, far)), beside), f32x4.splat(0.2));
    const root = f32x4.sqrt(f32x4.pmax(f32x4.sub(height, f32x4.splat(noise)), f32x4.splat(0)));
    const whole = i32x4.trunc_sat_f32x4_s(f32x4.pmin(f32x4.mul(root, f32x4.splat(scale)), f32x4.splat(most)));
    v128.store(target + (n << 2), i32x4.add(v128.load(target + (n << 2)), whole));
  }
}
