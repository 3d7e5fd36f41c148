import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indexOfOffset, isSameGrid, offsetAt, toIndex, toPatient, voxelCount } from '../../core/geometry/grid';
import { framesAlong, lengthOf, nearestOnLine, resampled } from '../../core/geometry/polyline';
import { distance, dot, indexPoint, moved, patientPoint } from '../../core/geometry/vec3';
import { linearSampler } from '../../core/image/sampler';
import { createVolume } from '../../core/image/volume';
import { anyGrid, anyPoint } from '../support/arbitraries';

test('a sagittal grid places a voxel where its header says', () => {
  const axes = [
    [0, 1, 0],
    [0, 0, -1],
    [-1, 0, 0],
  ] as const;
  const grid = { size: [4, 5, 6], spacing: [0.5, 2, 3], origin: patientPoint(10, 20, 30), axes } as const;
  expect(toPatient(grid, indexPoint(2, 1, 3))).toEqual([1, 21, 28]);
  expect(offsetAt(grid, patientPoint(1, 21, 28))).toBe(2 + 4 * (1 + 5 * 3));
  expect(offsetAt(grid, patientPoint(12, 21, 28))).toBeUndefined();
});

test('patient and index space are inverses on any grid', () => {
  fc.assert(
    fc.property(anyGrid, anyPoint, (grid, point) => {
      expect(distance(toPatient(grid, toIndex(grid, point)), point)).toBeLessThan(1e-9);
    }),
  );
});

test('rounding leaves a grid the same, and a shift of half a voxel does not', () => {
  fc.assert(
    fc.property(anyGrid, (grid) => {
      const axes = grid.axes.map((axis) => axis.map((cosine) => Number(cosine.toFixed(5))));
      expect(isSameGrid(grid, { ...grid, axes })).toBe(true);
      expect(isSameGrid(grid, { ...grid, origin: moved(grid.origin, grid.axes[0], grid.spacing[0] / 2) })).toBe(false);
    }),
  );
});

test('the sampler reproduces a linear ramp between voxels', () => {
  fc.assert(
    fc.property(anyGrid, (grid) => {
      const ramp = (point) => dot(point, [0.3, -0.2, 0.5]);
      const volume = createVolume(grid, Float32Array);
      for (let n = 0; n < voxelCount(grid); n++) volume.voxels[n] = ramp(toPatient(grid, indexOfOffset(grid, n)));
      const sample = linearSampler(volume, NaN);
      const inside = toPatient(grid, indexPoint(0.3, 0.9, 0.5));
      expect(sample(...inside)).toBeCloseTo(ramp(inside), 3);
      expect(sample(...toPatient(grid, indexPoint(-0.6, 0, 0)))).toBeNaN();
    }),
  );
});

test('a half circle has its known length, and its frames do not twist', () => {
  const points = Array.from({ length: 181 }, (_, n) => (n * Math.PI) / 180).map((angle) =>
    patientPoint(10 * Math.cos(angle), 10 * Math.sin(angle), 0),
  );
  const even = resampled({ points, radii: points.map(() => 1) }, 0.5).points;
  expect(lengthOf(even)).toBeCloseTo(10 * Math.PI, 1);
  expect(nearestOnLine(even, patientPoint(0, 13, 4)).distanceMm).toBeCloseTo(5, 1);
  const frames = framesAlong(even);
  for (const { u } of frames) expect(u[2]).toBeCloseTo(frames[0].u[2], 6);
});
