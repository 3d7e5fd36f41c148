/** The kind of JPEG 2000 that archives write, on which OpenJPEG takes over twice as long. All other kinds go to it. */
import { compiledKernel } from '../../files/built-file';
import { checkCodestream } from './codestream';
import type { DecodedFrame, Decoder, FrameShape } from './decoder';
import { readPlainCodestream } from './jpeg2000-packets';
import type { PlainCodestream } from './jpeg2000-packets';

const PAGE_BYTES = 65_536;
const END_OF_BLOCK = [0xff, 0xff];

/** The exports of native-assets/kernels/jpeg2000.ts. */
type Kernel = Record<'decodeBlock' | 'synthesise' | 'narrow', (...addressesAndCounts: number[]) => void> & {
  memory: WebAssembly.Memory;
  free: { value: number };
};

let instance: Kernel | undefined;

function decodePlain(plain: PlainCodestream, encoded: Buffer, shape: FrameShape): DecodedFrame {
  const bits = checkCodestream(encoded, shape);
  const { rows, columns } = shape;
  const kernel = (instance ??= new WebAssembly.Instance(compiledKernel('jpeg2000')).exports as Kernel);
  const picture = 16 * Math.ceil(kernel.free.value / 16);
  const data = picture + 4 * rows * columns + 1;
  const missingBytes = data + encoded.length + END_OF_BLOCK.length - kernel.memory.buffer.byteLength;
  if (missingBytes > 0) kernel.memory.grow(Math.ceil(missingBytes / PAGE_BYTES));
  const memory = new Uint8Array(kernel.memory.buffer).fill(0, picture, data);

  for (const { band, x, y, step, width, height, planes, parts } of plain.blocks) {
    let end = data;
    for (const part of [...parts, END_OF_BLOCK]) {
      memory.set(part, end);
      end += part.length;
    }
    kernel.decodeBlock(
      data,
      planes,
      band,
      width,
      height,
      picture + 4 * (x + columns * y),
      4 * step,
      4 * step * columns,
    );
  }
  for (let step = 2 ** (plain.levels - 1); step >= 1; step /= 2) {
    const [width, height] = [Math.ceil(columns / step), Math.ceil(rows / step)];
    for (let y = 0; y < rows; y += step) kernel.synthesise(picture + 4 * columns * y, width, 4 * step, 1, 4);
    kernel.synthesise(picture, height, 4 * step * columns, width, 4 * step);
  }
  const half = 2 ** (bits - 1);
  const offset = plain.signed ? 0 : half;
  kernel.narrow(picture, rows * columns, offset, offset - half, offset + half - 1);
  const samples = new Uint16Array(memory.buffer, picture, rows * columns);
  return { values: bits > 8 ? memory.subarray(picture, picture + samples.byteLength) : Uint8Array.from(samples), bits };
}

/** A decoder of this one codestream. Undefined if it is of another kind, or its packets run past its end. */
export function losslessJpeg2000Decoder(encoded: Buffer): Decoder | undefined {
  try {
    const plain = readPlainCodestream(encoded);
    return plain && ((_, shape) => decodePlain(plain, encoded, shape));
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
