/** Finds the blocks of a JPEG 2000 codestream (ITU-T T.800 annexes A and B), if it is of the plain lossless kind. */
import { JPEG_2000_START } from './codestream';

interface Block {
  /** LL, HL, LH or HH, from 0. */
  band: number;
  /** Where its first coefficient lies among the picture's samples, and how many samples apart the others are. */
  x: number;
  y: number;
  step: number;
  width: number;
  height: number;
  planes: number;
  passes: number;
  lengthBits: number;
  parts: Buffer[];
}

export interface PlainCodestream {
  levels: number;
  signed: boolean;
  blocks: Block[];
}

type ReadBits = (count: number) => number;

const [SIZE, CODING_STYLE, QUANTISATION, TILE_PART, DATA, END] = [0xff51, 0xff52, 0xff5c, 0xff90, 0xff93, 0xffd9];
/** Comments, and tables of lengths. */
const IGNORED_MARKERS = [0xff64, 0xff55, 0xff57, 0xff58];
const LAYERS_OUTERMOST = 0;
const MOST_PIXELS = 2 ** 24;
const MOST_LEVELS = 12;
const MOST_LAYERS = 64;
const MOST_PLANES = 30;

/** B.10.2. Gives the value at (x, y), or `limit` or more if it is not below that. */
function tagTree(width: number, height: number, read: ReadBits): (x: number, y: number, limit: number) => number {
  const depth = Math.ceil(Math.log2(Math.max(1, width, height)));
  const levels = Array.from({ length: depth + 1 }, () => [] as { low: number; isKnown: boolean }[]);
  return (x, y, limit) => {
    let low = 0;
    for (let level = depth; level >= 0; level--) {
      const node = (levels[level][(x >> level) + width * (y >> level)] ??= { low, isKnown: false });
      for (node.low = Math.max(node.low, low); !node.isKnown && node.low < limit;) {
        if (read(1)) node.isKnown = true;
        else node.low++;
      }
      low = node.low;
    }
    return low;
  };
}

/** Table B.4. */
function readPassCount(read: ReadBits): number {
  let count = 1;
  for (const bits of [1, 1, 2, 5, 7]) {
    const value = read(bits);
    count += value;
    if (value < 2 ** bits - 1) break;
  }
  return count;
}

/** The packets' bytes: headers bit by bit, with a stuffed bit after each 0xff (B.10.1), and bodies whole. */
function packetReader(data: Buffer): { read: ReadBits; endHeader: () => void; take: (length: number) => Buffer } {
  let [at, byte, left] = [0, 0, 0];
  return {
    read: (count) => {
      let value = 0;
      for (let n = 0; n < count; n++) {
        if (left === 0) [left, byte] = [byte === 0xff ? 7 : 8, data.readUInt8(at++)];
        value = 2 * value + ((byte >> --left) & 1);
      }
      return value;
    },
    endHeader: () => void ([at, byte, left] = [byte === 0xff ? at + 1 : at, 0, 0]),
    take: (length) => {
      if (!(at + length <= data.length)) throw new RangeError('The packet ends early.');
      return data.subarray(at, (at += length));
    },
  };
}

/** The three segments that every codestream has, and its packets. Undefined if it has others that bear on decoding. */
function split(encoded: Buffer): { segments: Map<number, Buffer>; data: Buffer } | undefined {
  const segments = new Map<number, Buffer>();
  const parts: Buffer[] = [];
  for (let at = encoded.indexOf(JPEG_2000_START) + 2, end = 0; at + 4 <= encoded.length;) {
    const marker = encoded.readUInt16BE(at);
    if (marker === END) break;
    if (marker === DATA && end > at) {
      parts.push(encoded.subarray(at + 2, (at = end)));
      continue;
    }
    const body = encoded.subarray(at + 4, at + 2 + encoded.readUInt16BE(at + 2));
    if (marker === TILE_PART) end = body.readUInt32BE(2) > 0 ? at + body.readUInt32BE(2) : encoded.length;
    else if ([SIZE, CODING_STYLE, QUANTISATION].includes(marker)) segments.set(marker, body);
    else if (!IGNORED_MARKERS.includes(marker)) return undefined;
    at += 4 + body.length;
  }
  return { segments, data: parts.length === 1 ? parts[0] : Buffer.concat(parts) };
}

/** Undefined for tiles, precincts, other coding styles and lossy streams. One that ends early gives a RangeError. */
export function readPlainCodestream(encoded: Buffer): PlainCodestream | undefined {
  const found = split(encoded);
  const [size, style, quantisation] = [SIZE, CODING_STYLE, QUANTISATION].map((marker) => found?.segments.get(marker));
  if (!found || !size || !style || !quantisation) return undefined;
  const [columns, rows, x0, y0, tileColumns, tileRows] = [2, 6, 10, 14, 18, 22].map((at) => size.readUInt32BE(at));
  const [options, order, , , , levels, widthCode, heightCode, blockStyle, isReversible] = style;
  const layers = style.readUInt16BE(2);
  const isOneTile = x0 + y0 === 0 && tileColumns >= columns && tileRows >= rows && size.readUInt16BE(37) === 0x101;
  const isPlain = options === 0 && blockStyle === 0 && isReversible === 1 && (quantisation[0] & 31) === 0;
  const isSmall =
    levels <= MOST_LEVELS && layers <= MOST_LAYERS && columns * rows <= MOST_PIXELS && (size[36] & 127) < 16;
  const [blockWidth, blockHeight] = [4 << widthCode, 4 << heightCode];
  const hasUsualBlocks = [widthCode, heightCode].every((code) => code >= 2 && code <= 4);
  if (!isOneTile || !isPlain || !isSmall || !hasUsualBlocks) return undefined;

  const { read, endHeader, take } = packetReader(found.data);
  const [guardBits, exponents] = [quantisation[0] >> 5, quantisation.subarray(1)];
  const blocks: Block[] = [];

  /** Gives a function that reads the band's part of a packet's header (B.10), and tells what its body holds. */
  function bandReader(resolution: number, band: number): (layer: number) => [Block, number][] {
    const step = 2 ** (levels - Math.max(0, resolution - 1));
    const [left, top] = [((band & 1) * step) / 2, ((band >> 1) * step) / 2];
    const [width, height] = [Math.ceil((columns - left) / step), Math.ceil((rows - top) / step)];
    const [across, down] = [Math.ceil(width / blockWidth), Math.ceil(height / blockHeight)];
    const [firstLayerOf, missingPlanesOf] = [tagTree(across, down, read), tagTree(across, down, read)];
    const mostPlanes = guardBits + (exponents[3 * Math.max(0, resolution - 1) + band] >> 3) - 1;
    const own: (Block | undefined)[] = [];
    return (layer) => {
      const included: [Block, number][] = [];
      for (let n = 0; n < across * down; n++) {
        const [i, j] = [n % across, Math.floor(n / across)];
        if (own[n] ? read(1) === 0 : firstLayerOf(i, j, layer + 1) > layer) continue;
        const block = (own[n] ??= {
          band,
          x: left + i * blockWidth * step,
          y: top + j * blockHeight * step,
          step,
          width: Math.min(blockWidth, width - i * blockWidth),
          height: Math.min(blockHeight, height - j * blockHeight),
          planes: mostPlanes - missingPlanesOf(i, j, mostPlanes),
          passes: 0,
          lengthBits: 3,
          parts: [],
        });
        if (block.passes === 0) blocks.push(block);
        const passes = readPassCount(read);
        block.passes += passes;
        while (read(1)) block.lengthBits++;
        included.push([block, read(block.lengthBits + Math.floor(Math.log2(passes)))]);
      }
      return included;
    };
  }

  const resolutions = Array.from({ length: levels + 1 }, (_, n) =>
    (n === 0 ? [0] : [1, 2, 3]).map((band) => bandReader(n, band)),
  );
  const packets = resolutions.flatMap((bands) => Array.from({ length: layers }, (_, layer) => ({ bands, layer })));
  if (order === LAYERS_OUTERMOST) packets.sort((a, b) => a.layer - b.layer);
  for (const { bands, layer } of packets) {
    const included = read(1) ? bands.flatMap((readBand) => readBand(layer)) : [];
    endHeader();
    for (const [block, length] of included) block.parts.push(take(length));
  }
  const isWhole = blocks.every(({ planes, passes }) => planes <= MOST_PLANES && passes === 3 * planes - 2);
  return isWhole ? { levels, signed: size[36] > 127, blocks } : undefined;
}
