import type { FrameShape } from './decoder';

interface Picture {
  rows: number;
  columns: number;
  components: number;
  bits: number;
}

interface Segment {
  marker: number;
  body: Buffer;
  /** The offset of what follows it. */
  end: number;
}

export const START_OF_SCAN = 0xda;
const MOST_SEGMENTS = 1000;
const JPEG_START = 0xffd8;
export const JPEG_2000_START = Buffer.from('ff4fff51', 'hex');
/** The start-of-frame markers of JPEG's Huffman and arithmetic processes, and of JPEG-LS. */
const FRAME_MARKERS = [0xc0, 0xc1, 0xc2, 0xc3, 0xc9, 0xca, 0xcb, 0xf7];

/** A JPEG or JPEG-LS stream's marker segments, up to that of its first scan. */
export function jpegSegments(encoded: Buffer): Segment[] {
  const segments: Segment[] = [];
  for (let at = 2; at + 4 <= encoded.length && segments.length < MOST_SEGMENTS;) {
    const marker = encoded[at + 1];
    // Decoders pass over fill bytes, and over stray ones between segments.
    if (encoded[at] !== 0xff || marker === 0xff) at++;
    else {
      const end = at + 2 + encoded.readUInt16BE(at + 2);
      segments.push({ marker, body: encoded.subarray(at + 4, end), end });
      at = marker === START_OF_SCAN ? Infinity : end;
    }
  }
  return segments;
}

function describeJpeg(encoded: Buffer): Picture {
  const [{ body }] = jpegSegments(encoded).filter(({ marker }) => FRAME_MARKERS.includes(marker));
  return { bits: body[0], rows: body.readUInt16BE(1), columns: body.readUInt16BE(3), components: body[5] };
}

function describeJpeg2000(encoded: Buffer): Picture {
  const size = encoded.subarray(encoded.indexOf(JPEG_2000_START) + 8);
  return {
    columns: size.readUInt32BE(0) - size.readUInt32BE(8),
    rows: size.readUInt32BE(4) - size.readUInt32BE(12),
    components: size.readUInt16BE(32),
    bits: (size[34] & 0x7f) + 1,
  };
}

/** Gives a codestream's bits a pixel. It throws on another size than the file's, which a decoder would allocate. */
export function checkCodestream(encoded: Buffer, shape: FrameShape): number {
  const { rows, columns, components, bits } = (
    encoded.readUInt16BE(0) === JPEG_START ? describeJpeg : describeJpeg2000
  )(encoded);
  if (rows !== shape.rows || columns !== shape.columns || components !== 1) throw new Error('Not the expected frame.');
  return bits;
}
