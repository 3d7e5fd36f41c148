import { describe, expect, test } from 'vitest';
import { PATIENT_AXES } from '../../core/geometry/grid';
import { patientPoint } from '../../core/geometry/vec3';
import { mmToInterpolated } from '../../core/image/provenance';
import { provenanceOf, settleProvenance } from '../../core/image/settle-provenance';
import { cropped } from '../../core/image/volume';
import type { Volume } from '../../core/image/volume';
import { seededRandom } from '../../core/random';

/** Tissues as [level, share in per cent], with noise. */
function mixture(tissues: number[][], noise: number, stored = (value: number) => value): Volume {
  const { normal } = seededRandom(1);
  const levels = tissues.flatMap(([level, share]) => Array<number>(share).fill(level));
  return {
    grid: { size: [40, 40, 40], spacing: [1, 1, 1], origin: patientPoint(0, 0, 0), axes: PATIENT_AXES },
    voxels: Float32Array.from({ length: 40 ** 3 }, (_, n) => stored(levels[Math.floor(n / 640)] + noise * normal())),
  };
}

// prettier-ignore
const [CHEST, HEART_CROP, HEAD_CROP, BRAIN_MR] = [
  [[-850, 40], [-100, 15], [55, 30], [420, 15]],
  [[-90, 30], [90, 30], [450, 40]],
  [[35, 85], [350, 8], [900, 7]],
  [[15, 30], [110, 67], [600, 3]],
];
const within = (low: number, high: number) => (value: number) => Math.min(high, Math.max(low, value));

describe('the provenance of values', () => {
  test.each([
    ['a chest CT', mixture(CHEST, 30), { units: 'HU' }],
    ['a crop of the heart, with no air', mixture(HEART_CROP, 30), { units: 'HU' }],
    ['a crop of the head, with no fat', mixture(HEAD_CROP, 14), { units: 'HU' }],
    [
      'a CT in steps of 12 HU from 0 up',
      mixture(CHEST, 30, (hu) => Math.max(0, 12 * Math.round(hu / 12))),
      { units: 'HU', clippedBelow: 0 },
    ],
    [
      'a CT from 0 up, with 1 HU of noise added since',
      mixture(CHEST, 30, (hu) => Math.max(0, hu) + 1.4 * Math.sin(1000 * hu)),
      { units: 'HU', clippedBelow: 0 },
    ],
    [
      'a CT from 0 up, padded with air',
      mixture(CHEST, 30, (hu) => (hu < -500 ? -1024 : Math.max(0, hu))),
      { units: 'HU', clippedBelow: 0 },
    ],
    ['a windowed CT', mixture(CHEST, 30, within(-160, 240)), { units: 'HU', clippedBelow: -160, cappedAt: 240 }],
    ['a CT without its intercept', mixture(CHEST, 30, (hu) => hu + 1024), { units: 'HU+1024' }],
    ['a CT as z-scores', mixture(CHEST, 30, (hu) => (hu + 275) / 490), { units: 'z-score' }],
    ['a CT from 0 to 1', mixture(CHEST, 30, (hu) => within(0, 1)((hu + 200) / 1000)), { units: '0-1' }],
    [
      'a CT from 0 to 255',
      mixture(CHEST, 30, (hu) => within(0, 255)((hu + 160) * 0.6375)),
      { units: '0-255', cappedAt: 255 },
    ],
    [
      'a tube in heavy noise',
      mixture(
        [
          [0, 86],
          [200, 14],
        ],
        50,
      ),
      { units: 'arbitrary' },
    ],
    ['an MR angiogram', mixture(BRAIN_MR, 12, Math.abs), { units: 'arbitrary' }],
    ['a masked one', mixture(BRAIN_MR, 12, (value) => (value < 60 ? 0 : value)), { units: 'arbitrary' }],
    [
      'a capped one',
      mixture(BRAIN_MR, 12, (value) => within(0, 500)(Math.abs(value))),
      { units: 'arbitrary', cappedAt: 500 },
    ],
    [
      'a subtraction',
      mixture(
        [
          [0, 97],
          [600, 3],
        ],
        40,
      ),
      { units: 'arbitrary' },
    ],
  ])('%s', (_, volume, expected) => {
    expect(provenanceOf(volume)).toEqual({ modality: '', ...expected });
  });

  test('follows the header where the values do not contradict it', () => {
    expect(settleProvenance(mixture(CHEST, 30), { modality: 'MR' }).units).toBe('arbitrary');
    expect(settleProvenance(mixture([[400, 100]], 30), { modality: 'CT' }).units).toBe('HU');
    expect(
      settleProvenance(
        mixture(CHEST, 30, (hu) => hu + 1024),
        { modality: 'CT' },
      ).units,
    ).toBe('HU+1024');
  });

  test('stays with a crop', () => {
    const provenance = { modality: 'CT', units: 'HU', interpolated: { normal: [0, 0, 1], spansMm: [[4, 6]] } } as const;
    const scan = { ...mixture(BRAIN_MR, 1), provenance: structuredClone(provenance) } as unknown as Volume;
    const kept = provenanceOf(cropped(scan, { start: [2, 2, 2], end: [9, 9, 9] }));
    expect(kept).toEqual(provenance);
    expect([3, 5, 8].map((z) => mmToInterpolated(kept, patientPoint(9, 9, z)))).toEqual([1, 0, 2]);
  });
});
