// The three coding passes of ITU-T T.800 annex D, over a block of at most 64 × 64 coefficients.
// A coefficient's index is its place in the order of the scan: four rows to a stripe, column by column, with a border.
// So a set of coefficients is a row of bits, and a pass visits only those that it codes.
import { decide, RUN_CONTEXT, startDecoder, UNIFORM_CONTEXT } from './mq';

/** The indices in a stripe: 64 columns and a border of 8. */
const STRIPE: u32 = 4 * 72;
const FIRST: u32 = STRIPE + 32;
const INDICES: u32 = 18 * STRIPE + 64;

const MAGNITUDES = memory.data(4 * INDICES, 16);
/** 0 until significant, then POSITIVE or NEGATIVE. A sum of two holds a count in bits 0-1, and of each sign above. */
const SIGNS = memory.data(INDICES, 16);
const POSITIVE: u32 = 0x11;
const NEGATIVE: u32 = 0x41;

// For each 32 indices, these sets lie side by side.
const SETS = memory.data(INDICES, 32);
const INSIGNIFICANT = SETS;
const HAS_NEIGHBOUR = SETS + 4;
const UNCODED = SETS + 8;
const TO_REFINE = SETS + 12;
const REFINED = SETS + 16;
const INSIDE = SETS + 20;

/** By band, then by the significant neighbours: 32 × horizontal + 8 × vertical + diagonal. */
const ZERO_CONTEXTS = memory.data(4 * 128);
/** By the signs of the vertical and the horizontal neighbours: twice the context, plus 1 if the sign is flipped. */
const SIGN_CONTEXTS = memory.data(256);
const FIRST_REFINEMENT_CONTEXT: u32 = 14;

/** Table D.1. */
function zeroContext(band: i32, h: i32, v: i32, d: i32): i32 {
  if (band == 3) return d >= 3 ? 8 : d == 2 ? 6 + min(h + v, 1) : 3 * d + min(h + v, 2);
  if (band == 1) return zeroContext(0, v, h, d);
  return h == 2 ? 8 : h == 1 ? (v > 0 ? 7 : 5 + min(d, 1)) : v > 0 ? 2 + v : min(d, 2);
}

for (let n = 0; n < 512; n++) store<u8>(ZERO_CONTEXTS + n, zeroContext(n >> 7, (n >> 5) & 3, (n >> 3) & 3, n & 7));
for (let n = 0; n < 256; n++) {
  // Tables D.2 and D.3.
  const leaning = 3 * max(-1, min(1, (n & 3) - ((n >> 2) & 3))) + max(-1, min(1, ((n >> 4) & 3) - (n >> 6)));
  store<u8>(SIGN_CONTEXTS + n, 2 * (9 + abs(leaning)) + <i32>(leaning < 0));
}

function signAt(index: u32): u32 {
  return load<u8>(index, SIGNS);
}

function above(index: u32): u32 {
  return index - select<u32>(1, STRIPE - 3, index & 3);
}

function below(index: u32): u32 {
  return index + select<u32>(1, STRIPE - 3, ~index & 3);
}

function beside(index: u32): u32 {
  return signAt(index - 4) + signAt(index + 4);
}

function isSignificant(index: u32, band: u32): u32 {
  const up = above(index);
  const down = below(index);
  const counts =
    ((beside(index) & 3) << 5) + (((signAt(up) + signAt(down)) & 3) << 3) + ((beside(up) + beside(down)) & 7);
  return inline.always(decide(load<u8>((band << 7) + counts, ZERO_CONTEXTS)));
}

/** Adds `pattern` to HAS_NEIGHBOUR: four bits each for the column at `column` and the two beside it. */
function markNear(column: u32, pattern: u32): void {
  const word = (column - 4) & ~31;
  const bits = (<u64>pattern) << ((column - 4) & 31);
  store<u32>(word, load<u32>(word, HAS_NEIGHBOUR) | (<u32>bits), HAS_NEIGHBOUR);
  store<u32>(word + 32, load<u32>(word + 32, HAS_NEIGHBOUR) | (<u32>(bits >> 32)), HAS_NEIGHBOUR);
}

function becomeSignificant(index: u32, plane: u32): void {
  const rule = <u32>(
    load<u8>((beside(index) >> 4) | ((signAt(above(index)) + signAt(below(index))) & 0xf0), SIGN_CONTEXTS)
  );
  store<u8>(index, select<u32>(NEGATIVE, POSITIVE, inline.always(decide(rule >> 1)) ^ (rule & 1)), SIGNS);
  store<u32>(index << 2, 1 << plane, MAGNITUDES);
  store<u32>(index & ~31, load<u32>(index & ~31, INSIGNIFICANT) & ~(1 << index), INSIGNIFICANT);
  // Six rows, from the last of the stripe above.
  const rows: u32 = 7 << (index & 3);
  const column = index & ~3;
  markNear(column, (((rows >> 1) & 15) * 0x111) ^ (16 << (index & 3)));
  markNear(select<u32>(column - STRIPE, column + STRIPE, rows & 1), (((rows & 1) << 3) | (rows >> 5)) * 0x111);
}

function propagateSignificance(end: u32, plane: u32, band: u32): void {
  for (let word = FIRST; word < end; word += 32) {
    const insignificant = load<u32>(word, INSIGNIFICANT);
    let uncoded = insignificant;
    let ahead = insignificant;
    store<u32>(word, load<u32>(word, INSIDE) & ~insignificant, TO_REFINE);
    for (let due: u32; (due = ahead & load<u32>(word, HAS_NEIGHBOUR));) {
      const bit = ctz(due);
      uncoded &= ~(1 << bit);
      ahead &= -2 << bit;
      if (inline.always(isSignificant(word + bit, band))) inline.always(becomeSignificant(word + bit, plane));
    }
    store<u32>(word, uncoded, UNCODED);
  }
}

function refineMagnitudes(end: u32, plane: u32): void {
  for (let word = FIRST; word < end; word += 32) {
    const refined = load<u32>(word, REFINED);
    const all = load<u32>(word, TO_REFINE);
    const near = load<u32>(word, HAS_NEIGHBOUR);
    for (let due = all; due; due &= due - 1) {
      const bit = ctz(due);
      const context = FIRST_REFINEMENT_CONTEXT + select<u32>(2, (near >> bit) & 1, (refined >> bit) & 1);
      const at = (word + bit) << 2;
      store<u32>(at, load<u32>(at, MAGNITUDES) | (inline.always(decide(context)) << plane), MAGNITUDES);
    }
    store<u32>(word, all, REFINED);
  }
}

function cleanUp(end: u32, plane: u32, band: u32): void {
  for (let word = FIRST; word < end; word += 32) {
    for (let due = load<u32>(word, UNCODED); due;) {
      let bit = ctz(due);
      if (!(bit & 3) && (((due & ~load<u32>(word, HAS_NEIGHBOUR)) >> bit) & 15) == 15) {
        if (!decide(RUN_CONTEXT)) {
          due &= -16 << bit;
          continue;
        }
        bit += decide(UNIFORM_CONTEXT) << 1;
        bit += decide(UNIFORM_CONTEXT);
        inline.always(becomeSignificant(word + bit, plane));
      } else if (inline.always(isSignificant(word + bit, band))) inline.always(becomeSignificant(word + bit, plane));
      due &= -2 << bit;
    }
  }
}

function indexOf(x: u32, y: u32): u32 {
  return FIRST + STRIPE * (y >> 2) + 4 * x + (y & 3);
}

/**
 * Decodes every pass of `planes` bit planes. Bands count LL, HL, LH, HH from 0. The 32-bit coefficients go to `target`,
 * whose columns and rows lie `xStep` and `yStep` bytes apart.
 */
export function decodeBlock(
  data: usize,
  planes: i32,
  band: u32,
  width: u32,
  height: u32,
  target: usize,
  xStep: usize,
  yStep: usize,
): void {
  memory.fill(SIGNS, 0, INDICES);
  memory.fill(SETS, 0, INDICES);
  for (let y: u32 = 0; y < height; y += 4) {
    const rows: u32 = ((1 << min(4, height - y)) - 1) * 0x11111111;
    for (let x: u32 = 0; x < width; x += 8) {
      const inside = rows & (0xffffffff >>> (4 * (8 - min(8, width - x))));
      store<u32>(indexOf(x, y), inside, INSIDE);
      store<u32>(indexOf(x, y), inside, INSIGNIFICANT);
    }
  }
  const end = indexOf(0, (height + 3) & ~3);
  startDecoder(data);
  // On the first plane the first two passes find nothing to code, as the standard has it.
  for (let plane = planes - 1; plane >= 0; plane--) {
    propagateSignificance(end, plane, band);
    refineMagnitudes(end, plane);
    cleanUp(end, plane, band);
  }
  for (let y: u32 = 0; y < height; y++, target += yStep) {
    for (let x: u32 = 0, index = indexOf(0, y); x < width; x++, index += 4) {
      const sign = signAt(index);
      store<i32>(target + <usize>x * xStep, load<i32>(index << 2, MAGNITUDES) * (((sign >> 4) & 1) - (sign >> 6)));
    }
  }
}
