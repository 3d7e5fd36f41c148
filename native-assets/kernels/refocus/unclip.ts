import { loadPair, storePair } from '../shared/pairs';

/** Gives each value at the floor a first guess, and marks with a mobility above 0 those that are to be restored. */
export function markClipped(marks: usize, values: usize, mobility: usize, bytes: usize, floor: f64, guess: f64): void {
  for (let n: usize = 0; n < bytes; n += 8) {
    const pair = loadPair(values + n);
    const isClipped = f64x2.le(pair, f64x2.splat(floor + 1));
    storePair(values + n, v128.bitselect(f64x2.splat(guess), pair, isClipped));
    storePair(marks + n, v128.and(loadPair(mobility + n), isClipped));
  }
}

/**
 * What would bring each `focused` value that lies below `floor` to the value that is expected there, times `haste` and
 * its mobility. That is `fat`, plus the share `skirt` of what the brightest pixel `step` pixels away has above `floor`.
 */
export function pullToFat(
  pulls: usize,
  focused: usize,
  mobility: usize,
  size: usize,
  step: usize,
  fat: f32,
  floor: f32,
  skirt: f32,
  haste: f32,
): void {
  const bytes = (size * size) << 2;
  const aside = step << 2;
  const down = aside * size;
  const floors = f32x4.splat(floor);
  const one = f32x4.splat(1);
  memory.fill(pulls, 0, bytes);
  for (let n = down; n < bytes - down; n += 16) {
    const at = focused + n;
    const brightest = f32x4.pmax(
      f32x4.pmax(v128.load(at - aside), v128.load(at + aside)),
      f32x4.pmax(v128.load(at - down), v128.load(at + down)),
    );
    const raised = f32x4.mul(f32x4.splat(skirt), f32x4.sub(f32x4.pmax(brightest, floors), floors));
    const expected = f32x4.pmin(f32x4.splat(floor - 1), f32x4.add(f32x4.splat(fat), raised));
    const excess = f32x4.sub(v128.load(at), expected);
    const share = f32x4.pmin(one, f32x4.pmax(f32x4.splat(0), f32x4.div(excess, f32x4.sub(floors, expected))));
    const weight = f32x4.mul(f32x4.sub(one, f32x4.mul(share, share)), v128.load(mobility + n));
    v128.store(pulls + n, f32x4.mul(f32x4.mul(f32x4.splat(-haste), weight), excess));
  }
}

/** Adds a pull, and what the motion adds to that, to each marked value, up to `floor`. */
export function restoreClipped(
  values: usize,
  marks: usize,
  pulls: usize,
  changes: usize,
  bytes: usize,
  floor: f64,
): void {
  for (let n: usize = 0; n < bytes; n += 8) {
    const pair = loadPair(values + n);
    const restored = f64x2.pmin(
      f64x2.splat(floor),
      f64x2.add(f64x2.add(pair, loadPair(pulls + n)), loadPair(changes + n)),
    );
    storePair(values + n, v128.bitselect(restored, pair, f64x2.gt(loadPair(marks + n), f64x2.splat(0))));
  }
}
