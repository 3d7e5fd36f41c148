import { expect, it } from 'vitest';
import { PATIENT_AXES } from '../../../../core/geometry/grid';
import { runsOf } from '../../../../core/image/runs';
import { keepingHandEdits, keepingLumenEdits } from '../../../../workers/imaging/editing/remade-runs';

const runs = (text: string) => runsOf(Uint8Array.from(text, Number));

it('follows the computed mask wherever the user has not painted or erased', () => {
  const [now, before, after] = [runs('00001111'), runs('00110011'), runs('01010101')];
  expect(keepingHandEdits(now, before, after)).toEqual(runs('01001101'));
});

it('a deleted branch leaves no shell, while other fringes and what was painted apart stay', () => {
  const grid = { size: [20, 1, 1], spacing: [0.5, 0.5, 0.5], origin: [0, 0, 0], axes: PATIENT_AXES };
  const before = runs('00110000001100000000');
  const now = runs('01111000011111000110');
  const after = runs('00110000000000000000');
  expect(keepingLumenEdits(grid, now, before, after)).toEqual(runs('01111000000000000110'));
});
