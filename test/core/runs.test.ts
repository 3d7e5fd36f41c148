import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indexOfOffset, voxelCount } from '../../core/geometry/grid';
import { boundsOfRuns, maskFromRuns } from '../../core/image/mask';
import { runsOf, toggleRuns } from '../../core/image/runs';
import { differingRuns, intersection } from '../../core/image/set-operations';
import { anyGrid } from '../support/arbitraries';

const bits = (length: number) =>
  fc.array(fc.constantFrom(0, 0, 0, 1), { minLength: length, maxLength: length }).map((list) => Uint8Array.from(list));

test('runs hold exactly the set voxels, at any alignment', () => {
  expect([...runsOf(Uint8Array.of(0, 1, 1, 0, 0, 0, 0, 0, 0, 7))]).toEqual([1, 2, 9, 1]);
  fc.assert(
    fc.property(bits(40), fc.nat(7), fc.nat(40), (all, start, length) => {
      const voxels = all.subarray(start, start + length);
      const rebuilt = new Uint8Array(voxels.length);
      toggleRuns(rebuilt, runsOf(voxels));
      expect([...rebuilt]).toEqual([...voxels]);
    }),
  );
});

test('combining runs agrees with combining voxels', () => {
  fc.assert(
    fc.property(bits(50), bits(50), (a, b) => {
      expect(intersection(runsOf(a), runsOf(b))).toEqual(runsOf(a.map((bit, n) => bit & b[n])));
      toggleRuns(a, differingRuns(runsOf(a), runsOf(b)));
      expect(a).toEqual(b);
    }),
  );
});

test('bounds are the extremes of the set voxels', () => {
  fc.assert(
    fc.property(anyGrid, fc.nat(), fc.nat(), (grid, a, b) => {
      const first = a % voxelCount(grid);
      const runs = Uint32Array.of(first, 1 + (b % (voxelCount(grid) - first)));
      const set = [...maskFromRuns(grid, runs).voxels].flatMap((bit, n) => (bit ? [indexOfOffset(grid, n)] : []));
      expect(boundsOfRuns(grid, runs)).toEqual({
        start: [0, 1, 2].map((axis) => Math.min(...set.map((index) => index[axis]))),
        end: [0, 1, 2].map((axis) => Math.max(...set.map((index) => index[axis])) + 1),
      });
    }),
  );
});
