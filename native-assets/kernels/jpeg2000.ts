// The hot loops of lossless JPEG 2000 (ITU-T T.800): its blocks, and the reversible 5-3 wavelet of annex F.
// Coefficients stay where their samples will be, so each level of the wavelet works on every `step`th one in place.
export { decodeBlock } from './jpeg2000/block';

/** The caller's memory starts here. */
export const free: usize = __heap_base;

/** F.3.8.1 across `lines` lines, `step` bytes apart and mirrored at both ends, of `count` values `gap` bytes apart. */
export function synthesise(first: usize, lines: usize, step: usize, count: usize, gap: usize): void {
  for (let parity: usize = 0; parity < 2 && lines > 1; parity++) {
    for (let n = parity; n < lines; n += 2) {
      const line = first + n * step;
      const before = n > 0 ? line - step : line + step;
      const after = n + 1 < lines ? line + step : line - step;
      for (let at: usize = 0; at < count * gap; at += gap) {
        const sum = load<i32>(before + at) + load<i32>(after + at);
        store<i32>(line + at, load<i32>(line + at) + (parity ? sum >> 1 : -((sum + 2) >> 2)));
      }
    }
  }
}

/** Adds `offset` to each 32-bit value and packs it, held within `low` and `high`, into 16 bits from the same address on. */
export function narrow(values: usize, count: usize, offset: i32, low: i32, high: i32): void {
  for (let n: usize = 0; n < count; n++) {
    store<i16>(values + 2 * n, max(low, min(high, load<i32>(values + 4 * n) + offset)));
  }
}
