// The layers of a convolutional network, on a list of cells. Pointers are byte addresses, and a cell's channels lie
// together. A list of cells has a multiple of 4 entries, and a layer a multiple of 8 channels.

function plus(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/**
 * target[cell] = max(floor, bias + Σ weights[tap] · source[cell + taps[tap]]). The weights are ordered by tap, input and
 * output, and the biases follow them.
 */
export function applyLayer(
  target: usize,
  source: usize,
  cells: usize,
  count: usize,
  taps: usize,
  tapCount: usize,
  weights: usize,
  inputs: usize,
  outputs: usize,
  floor: f32,
): void {
  const from = inputs << 2;
  const to = outputs << 2;
  const least = f32x4.splat(floor);
  for (let list = cells; list < cells + (count << 2); list += 16) {
    for (let output: usize = 0; output < to; output += 32) {
      let weight = weights + output;
      let a0 = v128.load(weight + tapCount * inputs * to);
      let a1 = v128.load(weight + tapCount * inputs * to, 16);
      let b0 = a0;
      let b1 = a1;
      let c0 = a0;
      let c1 = a1;
      let d0 = a0;
      let d1 = a1;
      for (let tap: usize = 0; tap < tapCount << 2; tap += 4) {
        const shifted = source + load<usize>(taps + tap) * from;
        let a = shifted + load<usize>(list) * from;
        let b = shifted + load<usize>(list, 4) * from;
        let c = shifted + load<usize>(list, 8) * from;
        let d = shifted + load<usize>(list, 12) * from;
        const end = a + from;
        do {
          const low = v128.load(weight);
          const high = v128.load(weight, 16);
          let value = v128.load32_splat(a);
          a0 = plus(a0, value, low);
          a1 = plus(a1, value, high);
          value = v128.load32_splat(b);
          b0 = plus(b0, value, low);
          b1 = plus(b1, value, high);
          value = v128.load32_splat(c);
          c0 = plus(c0, value, low);
          c1 = plus(c1, value, high);
          value = v128.load32_splat(d);
          d0 = plus(d0, value, low);
          d1 = plus(d1, value, high);
          a += 4;
          b += 4;
          c += 4;
          d += 4;
          weight += to;
        } while (a < end);
      }
      storeAbove(target + load<usize>(list) * to + output, a0, a1, least);
      storeAbove(target + load<usize>(list, 4) * to + output, b0, b1, least);
      storeAbove(target + load<usize>(list, 8) * to + output, c0, c1, least);
      storeAbove(target + load<usize>(list, 12) * to + output, d0, d1, least);
    }
  }
}

function storeAbove(at: usize, low: v128, high: v128, least: v128): void {
  v128.store(at, f32x4.pmax(low, least));
  v128.store(at, f32x4.pmax(high, least), 16);
}

/** Adds to `slopes`, which is laid out as the weights are, the sum over the cells of each input times each error. */
export function addSlopes(
  errors: usize,
  source: usize,
  cells: usize,
  count: usize,
  taps: usize,
  tapCount: usize,
  slopes: usize,
  inputs: usize,
  outputs: usize,
): void {
  const from = inputs << 2;
  const to = outputs << 2;
  for (let output: usize = 0; output < to; output += 32) {
    let slope = slopes + output;
    for (let tap: usize = 0; tap < tapCount << 2; tap += 4) {
      for (let input: usize = 0; input < from; input += 16, slope += to << 2) {
        const shifted = source + load<usize>(taps + tap) * from + input;
        let a0 = v128.load(slope);
        let a1 = v128.load(slope, 16);
        let b0 = v128.load(slope + to);
        let b1 = v128.load(slope + to, 16);
        let c0 = v128.load(slope + 2 * to);
        let c1 = v128.load(slope + 2 * to, 16);
        let d0 = v128.load(slope + 3 * to);
        let d1 = v128.load(slope + 3 * to, 16);
        for (let list = cells; list < cells + (count << 2); list += 4) {
          const at = shifted + load<usize>(list) * from;
          const error = errors + load<usize>(list) * to + output;
          const low = v128.load(error);
          const high = v128.load(error, 16);
          let value = v128.load32_splat(at);
          a0 = plus(a0, value, low);
          a1 = plus(a1, value, high);
          value = v128.load32_splat(at, 4);
          b0 = plus(b0, value, low);
          b1 = plus(b1, value, high);
          value = v128.load32_splat(at, 8);
          c0 = plus(c0, value, low);
          c1 = plus(c1, value, high);
          value = v128.load32_splat(at, 12);
          d0 = plus(d0, value, low);
          d1 = plus(d1, value, high);
        }
        const none = f32x4.splat(-Infinity);
        storeAbove(slope, a0, a1, none);
        storeAbove(slope + to, b0, b1, none);
        storeAbove(slope + 2 * to, c0, c1, none);
        storeAbove(slope + 3 * to, d0, d1, none);
      }
    }
    for (let list = cells; list < cells + (count << 2); list += 4) {
      const error = errors + load<usize>(list) * to + output;
      v128.store(slope, f32x4.add(v128.load(slope), v128.load(error)));
      v128.store(slope, f32x4.add(v128.load(slope, 16), v128.load(error, 16)), 16);
    }
  }
}

/** Adds those of `count` values whose gate is above 0. */
export function addGated(sums: usize, values: usize, gates: usize, count: usize): void {
  for (let at: usize = 0; at < count << 2; at += 16) {
    const passed = v128.and(v128.load(values + at), f32x4.gt(v128.load(gates + at), f32x4.splat(0)));
    v128.store(sums + at, f32x4.add(v128.load(sums + at), passed));
  }
}
