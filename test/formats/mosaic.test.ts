import { describe, expect, it } from 'vitest';
import { slice } from './dicom-files';
import { folderMaker, open } from './opening';

const folderOf = folderMaker();

function csaHeader(fields) {
  const item = (value) => [
    Buffer.from(Uint32Array.of(9, 9, 77, 9).buffer),
    Buffer.from(String(value).padEnd(8).padEnd(12, '\0')),
  ];
  const entries = Object.entries<number[]>(fields).flatMap(([name, values]) => [
    Buffer.from(name.padEnd(84, '\0')),
    ...values.flatMap(item),
  ]);
  return Buffer.concat([Buffer.from('SV10'.padEnd(16, '\0')), ...entries]);
}

/** Three tiles, of 3 columns and 2 rows, in a picture that counts up from 0. */
const mosaic = (CsaImageHeader) =>
  slice(10, 0, {
    ImageType: 'ORIGINAL\\PRIMARY\\M\\MOSAIC',
    Rows: 4,
    Columns: 6,
    SpacingBetweenSlices: 2,
    CsaImageHeader,
    PixelData: Int16Array.from({ length: 24 }, (_, n) => n),
  });
const TILES = [
  [0, 1, 2, 6, 7, 8],
  [3, 4, 5, 9, 10, 11],
  [12, 13, 14, 18, 19, 20],
];

describe('a Siemens mosaic', () => {
  it.each([
    [1, 10, TILES],
    [-1, 6, TILES.toReversed()],
  ])('is unpacked along its slice normal (0, 0, %i)', async (z, lowest, planes) => {
    const csa = csaHeader({ NumberOfImagesInMosaic: [3], SliceNormalVector: [0, 0, z] });
    const { info, volume } = await open(folderOf([mosaic(csa)]));
    expect(info).toMatchObject({
      size: [3, 2, 3],
      spacing: [0.5, 0.7, 2],
      origin: [-9.25, 20.7, lowest],
      warnings: [],
    });
    expect([...volume.voxels]).toEqual(planes.flat());
  });

  it.each([undefined, csaHeader({ NumberOfImagesInMosaic: [3] })])(
    'stays flat if its order is unknown (%#)',
    async (csa) => {
      const { info } = await open(folderOf([mosaic(csa)]));
      expect([info.size, info.warnings]).toEqual([[6, 4, 1], [expect.stringContaining('flat picture')]]);
    },
  );
});
