import { expect, test } from 'vitest';
import type { Beat } from '../../../../workers/cardiac/motion/beat';
import { travelMmOf } from '../../../../workers/cardiac/motion/half-scan';
import { tiedToAorta } from '../../../../workers/cardiac/motion/ostium';
import type { Station } from '../../../../workers/cardiac/motion/undo-motion';

const beat = { zone: { aortaAt: (x: number, y: number) => Number(Math.hypot(x + 15, y) <= 15) } } as unknown as Beat;

function stationAt(fromWallMm: number, crescentMm: number): Station {
  return { beat, place: [fromWallMm, 0], zMm: 0, motion: { startAngle: 1, crescentMm, starMm: 0 }, movesLung: true };
}

const travelsOf = (stations: Station[]): number[] => tiedToAorta(stations).map(({ motion }) => travelMmOf(motion));

test('an artery moves less and less towards its ostium', () => {
  const [atWall, near, far] = travelsOf([0, 5, 20].map((mm) => stationAt(mm, 16)));
  expect(atWall).toBeCloseTo(4);
  expect(near).toBeCloseTo(10);
  expect(far).toBe(16);
});

test('a motion that already falls towards the aorta is kept', () => {
  expect(travelsOf([stationAt(0, 2), stationAt(5, 8), stationAt(20, 16)])).toEqual([2, 8, 16]);
});
