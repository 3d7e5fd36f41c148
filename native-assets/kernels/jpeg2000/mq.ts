// The MQ arithmetic decoder of ITU-T T.800 annex C. Its decisions are unpredictable, so it takes no branch on them.

/** Table C.2: each state's probability, and the states that follow a more and a less probable symbol. */
// prettier-ignore
const QE = memory.data<u16>([
  0x5601, 0x3401, 0x1801, 0x0ac1, 0x0521, 0x0221, 0x5601, 0x5401, 0x4801, 0x3801, 0x3001, 0x2401, 0x1c01, 0x1601,
  0x5601, 0x5401, 0x5101, 0x4801, 0x3801, 0x3401, 0x3001, 0x2801, 0x2401, 0x2201, 0x1c01, 0x1801, 0x1601, 0x1401,
  0x1201, 0x1101, 0x0ac1, 0x09c1, 0x08a1, 0x0521, 0x0441, 0x02a1, 0x0221, 0x0141, 0x0111, 0x0085, 0x0049, 0x0025,
  0x0015, 0x0009, 0x0005, 0x0001, 0x5601,
]);
// prettier-ignore
const AFTER_MPS = memory.data<u8>([
  1, 2, 3, 4, 5, 38, 7, 8, 9, 10, 11, 12, 13, 29, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
  32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 45, 46,
]);
// prettier-ignore
const AFTER_LPS = memory.data<u8>([
  1, 6, 9, 12, 29, 33, 6, 14, 14, 14, 17, 18, 20, 21, 14, 14, 15, 16, 17, 18, 19, 19, 20, 21, 22, 23, 24, 25, 26, 27,
  28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 46,
]);
const STATES: u32 = 47;

export const RUN_CONTEXT: u32 = 17;
export const UNIFORM_CONTEXT: u32 = 18;
const CONTEXTS = memory.data(4 * 19, 4);
/** Two successors for each state and sense. */
const SUCCESSORS = memory.data(16 * STATES, 4);

/** A context is one word: Qe in its upper half, the address of its successors, and in bit 0 its more probable symbol. */
function packed(state: u32, sense: u32): u32 {
  return ((<u32>load<u16>(QE + 2 * state)) << 16) | (16 * state + 8 * sense) | sense;
}

for (let n: u32 = 0; n < 2 * STATES; n++) {
  const state = n >> 1;
  const switches = <u32>(state == 0 || state == 6 || state == 14);
  store<u32>(SUCCESSORS + 8 * n, packed(load<u8>(AFTER_MPS + state), n & 1));
  store<u32>(SUCCESSORS + 8 * n, packed(load<u8>(AFTER_LPS + state), (n & 1) ^ switches), 4);
}

/** The standard's A and C, each moved to the top of its word. C holds `spareBits` below its upper 16. */
let interval: u32 = 0;
let code: u64 = 0;
let spareBits: i32 = 0;
let lastByte: usize = 0;

/** After 0xff comes a byte of seven bits, or a marker, which stands for ones without end. */
function refill(): void {
  while (spareBits <= 40) {
    const byte = load<u8>(lastByte, 1);
    const isStuffed = load<u8>(lastByte) == 0xff;
    const isMarker = isStuffed && byte > 0x8f;
    spareBits += isStuffed && !isMarker ? 7 : 8;
    code += (<u64>(isMarker ? 0xff : byte)) << (48 - spareBits);
    lastByte += <usize>!isMarker;
  }
}

/** The byte before `data` must not be 0xff, and a marker must end it. The first states are those of table D.7. */
export function startDecoder(data: usize): void {
  for (let n: u32 = 0; n <= UNIFORM_CONTEXT; n++) {
    store<u32>(CONTEXTS + 4 * n, packed(n == 0 ? 4 : n == RUN_CONTEXT ? 3 : n == UNIFORM_CONTEXT ? 46 : 0, 0));
  }
  interval = 0x80000000;
  code = 0;
  spareBits = -15;
  lastByte = data - 1;
}

export function decide(context: u32): u32 {
  if (spareBits < 0) inline.always(refill());
  const state = load<u32>(context << 2, CONTEXTS);
  const qe = state & 0xffff0000;
  const rest = interval - qe;
  const isLower = <u32>(<u32>(code >> 32) < qe);
  const isLps = isLower ^ (<u32>(rest < qe));
  const chosen = select<u32>(qe, rest, isLower);
  const shift = clz<u32>(chosen);
  const successor = load<u32>((state & 0xfff8) + (isLps << 2), SUCCESSORS);
  store<u32>(context << 2, select<u32>(successor, state, shift), CONTEXTS);
  interval = chosen << shift;
  code = (code - ((<u64>(qe & (isLower - 1))) << 32)) << shift;
  spareBits -= shift;
  return (state ^ isLps) & 1;
}
