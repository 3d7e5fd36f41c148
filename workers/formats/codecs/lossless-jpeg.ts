/** ITU-T T.81 annex H, for one component. The libraries take over twice as long, and longer still to load. */
import { reusedBuffer } from '../bytes';
import { checkCodestream, jpegSegments, START_OF_SCAN } from './codestream';
import type { DecodedFrame, FrameShape } from './decoder';

const LOSSLESS_FRAME = 0xc3;
const HUFFMAN_TABLES = 0xc4;
const RESTART_INTERVAL = 0xdd;
const LONGEST_CODE = 16;
/** A code and its extra bits take up to four bytes, and are read four at a time. */
const MOST_BYTES_A_SAMPLE = 4;

/** By the next `width` bits: the length of the code that they open with, times 32, plus its category. 0 if none. */
interface Huffman {
  width: number;
  entries: Uint16Array;
}

const [bitsBuffer, valuesBuffer] = [reusedBuffer(), reusedBuffer()];

export function isLosslessJpeg(encoded: Buffer): boolean {
  return jpegSegments(encoded).some(({ marker }) => marker === LOSSLESS_FRAME);
}

/** Annex C: codes count up, from the shortest to the longest. */
function huffmanOf(counts: Buffer, categories: Buffer): Huffman {
  const width = counts.findLastIndex(Boolean) + 1;
  const entries = new Uint16Array(2 ** width);
  for (let length = 1, next = 0, symbol = 0; length <= width; length++) {
    for (let n = 0; n < counts[length - 1]; n++, symbol++) {
      const entry = categories[symbol] <= LONGEST_CODE ? 32 * length + categories[symbol] : 0;
      entries.fill(entry, next, (next += 2 ** (width - length)));
    }
  }
  return { width, entries };
}

function readHeader(encoded: Buffer): {
  huffman: Huffman;
  predictor: number;
  shift: number;
  interval: number;
  data: Buffer;
} {
  const tables = new Map<number, Huffman>();
  let interval = 0;
  for (const { marker, body, end } of jpegSegments(encoded)) {
    if (marker === RESTART_INTERVAL) interval = body.readUInt16BE(0);
    for (let at = 0; marker === HUFFMAN_TABLES && at < body.length;) {
      const counts = body.subarray(at + 1, at + 1 + LONGEST_CODE);
      tables.set(body[at], huffmanOf(counts, body.subarray(at + 1 + LONGEST_CODE)));
      at += counts.reduce((sum, count) => sum + count, 1 + LONGEST_CODE);
    }
    const huffman = marker === START_OF_SCAN && tables.get(body[2] >> 4);
    if (huffman && body[3] >= 1 && body[3] <= 7) {
      return { huffman, predictor: body[3], shift: body[5] & 15, interval, data: encoded.subarray(end) };
    }
  }
  throw new Error('There is no scan that can be decoded.');
}

/** Copies `data` up to its next marker into `bits`, without the zero that follows each 0xff. */
function unstuff(data: Buffer, bits: Buffer): { length: number; rest: Buffer } {
  let [from, length] = [0, 0];
  while (from < data.length) {
    const byte = data[from++];
    // The marker's own 0xff is kept too: some encoders let it stand for a last byte of ones.
    bits[length++] = byte;
    if (byte !== 0xff) continue;
    while (data[from] === 0xff) from++;
    if (data[from++] !== 0) break;
  }
  return { length, rest: data.subarray(from) };
}

/** Fills `row` with the differences from bit `start` on, and gives the bit after them (H.1.2.2). */
function readDifferences(bits: DataView, start: number, { width, entries }: Huffman, row: Uint16Array): number {
  let at = start;
  for (let n = 0; n < row.length; n++) {
    const entry = entries[(bits.getInt32(at >>> 3) << (at & 7)) >>> (32 - width)];
    if (entry === 0) throw new Error('Not a code.');
    at += entry >> 5;
    const count = entry & 15;
    const next = bits.getInt32(at >>> 3) << (at & 7);
    // A first bit of 0 makes it negative. Category 16 has no extra bits, and stands for 32,768.
    row[n] = ((next >>> 1) >>> (31 - count)) - (((1 << count) - 1) & ~(next >> 31)) + ((entry & 16) << 11);
    at += count;
  }
  return at;
}

/** Table H.1, from the samples to the left, above, and above left. */
function predict(predictor: number, a: number, b: number, c: number): number {
  if (predictor <= 3) return predictor === 1 ? a : predictor === 2 ? b : c;
  if (predictor === 4) return a + b - c;
  return predictor === 5 ? a + ((b - c) >> 1) : predictor === 6 ? b + ((a - c) >> 1) : (a + b) >> 1;
}

/** Sums are modulo 2¹⁶, as the array's are. */
function addPredictions(row: Uint16Array, above: Uint16Array, predictor: number): void {
  for (let n = 1, left = row[0]; n < row.length; n++) {
    row[n] = left = (row[n] + (predictor === 1 ? left : predict(predictor, left, above[n], above[n - 1]))) & 0xffff;
  }
}

export function decodeLosslessJpeg(encoded: Buffer, shape: FrameShape): DecodedFrame {
  const { rows, columns } = shape;
  const precision = checkCodestream(encoded, shape);
  const { huffman, predictor, shift, interval, data } = readHeader(encoded);
  if (interval % columns !== 0 || precision > 16 || shift >= precision) throw new Error('Not a legal scan.');
  const rowsPerInterval = interval / columns || rows;
  const bits = bitsBuffer(data.length + MOST_BYTES_A_SAMPLE * (columns + 1));
  const view = new DataView(bits.buffer);
  const values = valuesBuffer(2 * rows * columns);
  const samples = new Uint16Array(values.buffer, 0, rows * columns);
  for (let j = 0, at = 0, part = { length: 0, rest: data }, above = samples; j < rows; j++) {
    const row = samples.subarray(j * columns, (j + 1) * columns);
    const restarts = j % rowsPerInterval === 0;
    if (restarts) [at, part] = [0, unstuff(part.rest, bits)];
    at = readDifferences(view, at, huffman, row);
    if (at > 8 * part.length) throw new Error('The scan ends early.');
    row[0] += restarts ? 1 << (precision - shift - 1) : above[0];
    addPredictions(row, above, restarts ? 1 : predictor);
    above = row;
  }
  if (shift > 0) for (let n = 0; n < samples.length; n++) samples[n] <<= shift;
  return { values: precision > 8 ? values : Uint8Array.from(samples), bits: precision };
}
