import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../core/random';
import { losslessJpeg2000Decoder } from '../../workers/formats/codecs/lossless-jpeg2000';
import { hasPeers } from '../support/peers';
import { slice } from './dicom-files';
import { firstVoxels, folderMaker, open } from './opening';

const folderOf = folderMaker();
const USUAL = { columns: 70, rows: 45, bits: 12, signed: false, noise: 0.1, seed: 1 };

/** A picture with flat parts, edges and noise, and what OpenJPEG's encoder makes of it. */
function encoded(options, { columns, rows, bits, signed, noise, seed } = USUAL) {
  const random = seededRandom(seed);
  const values = Array.from({ length: rows * columns }, (_, n) => {
    const share = n % columns < columns / 3 ? 0 : n % 7 === 0 ? 1 : 0.5 + noise * random.between(-0.5, 0.5);
    return Math.round(share * (2 ** bits - 1)) - (signed ? 2 ** (bits - 1) : 0);
  });
  const folder = folderOf({ 'in.rawl': (bits > 8 ? Uint16Array : Uint8Array).from(values) });
  const files = ['-i', join(folder, 'in.rawl'), '-o', join(folder, 'out.j2k')];
  const format = ['-F', [columns, rows, 1, bits, signed ? 's' : 'u'].join()];
  const program = join(dirname(process.env.OSTIUM_PEER_PYTHON), 'opj_compress');
  execFileSync(program, [...files, ...format, ...options.split(' ')], { stdio: 'pipe' });
  return { values, codestream: readFileSync(join(folder, 'out.j2k')) };
}

const sliceOf = (z, codestream, { columns, rows, bits, signed } = USUAL) =>
  slice(z, 0, {
    TransferSyntaxUID: '1.2.840.10008.1.2.4.90',
    Rows: rows,
    Columns: columns,
    BitsAllocated: bits > 8 ? 16 : 8,
    BitsStored: bits,
    HighBit: bits - 1,
    PixelRepresentation: Number(signed),
    PixelData: { fragments: [Buffer.concat([codestream, Buffer.alloc(codestream.length % 2)])] },
  });

const voxelsOf = async (file) => [...(await open(folderOf([file]))).volume.voxels];

describe.skipIf(!hasPeers)('JPEG 2000', () => {
  it('is exact at any size, depth, level count, block size, layer count and order, without OpenJPEG', async () => {
    const side = fc.integer({ min: 1, max: 200 });
    const picture = fc.record({
      columns: side,
      rows: side,
      bits: fc.constantFrom(8, 10, 12, 16),
      signed: fc.boolean(),
      noise: fc.constantFrom(0, 0.01, 1),
      seed: fc.nat(),
    });
    const blocks = fc.constantFrom('64,64', '32,32', '16,64', '64,16');
    const layout = fc.constantFrom(
      '-p LRCP',
      '-r 20,5,1',
      '-r 9,3,1 -p RLCP',
      '-r 9,1 -p RPCL -TP R',
      '-r 9,1 -p CPRL',
      '-PLT',
    );
    await fc.assert(
      fc.asyncProperty(picture, fc.nat(5), blocks, layout, async (shape, wanted, block, rest) => {
        const levels = Math.min(wanted, Math.floor(Math.log2(Math.min(shape.rows, shape.columns))));
        const { values, codestream } = encoded(`-n ${levels + 1} -b ${block} ${rest}`, shape);
        expect(losslessJpeg2000Decoder(codestream)).toBeDefined();
        expect(await voxelsOf(sliceOf(0, codestream, shape))).toEqual(values);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  it.each(['-t 40,40', '-c [32,32]', '-M 1', '-M 8', '-SOP -EPH', '-b 128,32', '-d 3,5'])(
    'is exact with %s, which is left to OpenJPEG',
    async (options) => {
      const { values, codestream } = encoded(`-n 3 ${options}`);
      expect(losslessJpeg2000Decoder(codestream)).toBeUndefined();
      expect(await voxelsOf(sliceOf(0, codestream))).toEqual(values);
    },
  );

  it.each(['-r 4', '-I'])('is left to OpenJPEG if it is lossy (%s)', (options) => {
    expect(losslessJpeg2000Decoder(encoded(options).codestream)).toBeUndefined();
  });

  it.each(['-n 3', '-n 3 -M 1'])(
    'names a frame that is cut short (%s), and does not repeat the one before',
    async (options) => {
      const { codestream } = encoded(options);
      const frames = [...Array(7).fill(codestream), codestream.subarray(0, 1000)];
      const scan = await open(folderOf(frames.map((frame, z) => sliceOf(z, frame))));
      expect([firstVoxels(scan).length, scan.info.warnings]).toEqual([7, ['7 has damaged pixels.']]);
    },
  );
});
