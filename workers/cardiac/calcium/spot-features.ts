/** What tells coronary calcium from calcium of the aorta and valves, from bone and from noise. */
import { least, range } from 'd3-array';
import type { CalciumArtery } from '../../../core/cardiac/calcium';
import { indexOfOffset, toPatient } from '../../../core/geometry/grid';
import { nearestOnLine } from '../../../core/geometry/polyline';
import { distance, indexPoint, moved, perAxis } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import { linearSampler } from '../../../core/image/sampler';
import type { Sampler } from '../../../core/image/sampler';
import type { Volume } from '../../../core/image/volume';
import { mean, median } from '../../../core/statistics';
import { valueAt } from '../anatomy/lattice';
import type { Lattice } from '../anatomy/lattice';
import { isFat } from './axial-lattice';
import type { PlainHeart } from './plain-heart';
import type { AxialCircle } from './round-vessels';
import { CALCIUM_HU } from './spots';
import type { Spot } from './spots';
import { surroundingsOf } from './surroundings';

export interface Place {
  artery: CalciumArtery;
  /** From that artery's course, in units of how far the artery may stray there. */
  deviations: number;
}

export interface SpotFeatures extends Place {
  /** The share of the directions in its slice in which fat lies close by. */
  fatShare: number;
  /** Negative inside the aorta. */
  fromAortaMm: number;
  fromHeartMm: number;
  fromSkeletonMm: number;
  /** Below the height of the left main. */
  belowRootMm: number;
  /** How far its peak rises above the blood, in standard deviations of the noise around it. */
  peakOverNoise: number;
}

const RAYS = range(16).map((n) => [Math.cos((n * Math.PI) / 8), Math.sin((n * Math.PI) / 8), 0] as const);
/** An artery's wall and lumen lie between its calcium and the fat. */
const FAT_REACH_MM = 6;
const BLOOD_HU = 45;
/** The left main forks about this far from the aorta's wall, give or take 5 mm. */
const LEFT_MAIN_MM = 14;
/** At the fork, calcium is about twice as often the LAD's as the LCX's. This is that, in squared deviations. */
const RARER_THAN_LAD = 0.7;
/** In nine real hearts, the RCA lay this many times as far from its usual course as the left arteries did from theirs. */
const RCA_STRAY = 1.4;
/** Where the aorta is no longer round, its root goes on to this depth below the left main, leaning to the left. */
const ROOT_DEPTH_MM = 33;
const ROOT_LEAN = [0.45, 0.1, -1] as const;

export function centreOfSpot({ grid }: Volume, { offsets }: Spot): PatientPoint {
  const indices = offsets.map((offset) => indexOfOffset(grid, offset));
  return toPatient(grid, indexPoint(...perAxis((axis) => mean(indices.map((index) => index[axis])))));
}

export function placeOn({ courses, root }: PlainHeart, point: PatientPoint): Place {
  const strayMm = 3 + 0.09 * distance(point, root.centre);
  const places = courses.map(({ artery, isMain, points }) => {
    const off = nearestOnLine(points, point).distanceMm / strayMm;
    if (!isMain) return { artery, deviations: Math.hypot(off, 0.7) };
    // A wider spread makes each place less likely, by about one deviation.
    return { artery, deviations: artery === 'RCA' ? Math.min(off, Math.hypot(off / RCA_STRAY, 1)) : off };
  });
  const beyondFork = (distance(point, root.centre) - root.radiusMm - LEFT_MAIN_MM) / 5;
  const handicaps = { LM: beyondFork, LAD: 0, LCX: RARER_THAN_LAD, RCA: 0 };
  return least(places, ({ artery, deviations }) => deviations ** 2 + handicaps[artery]) ?? places[0];
}

function fromWallMm({ centre, radiusMm }: Omit<AxialCircle, 'edge'>, [x, y]: PatientPoint): number {
  return Math.hypot(x - centre[0], y - centre[1]) - radiusMm;
}

function sectionAt(vessel: AxialCircle[], [, , z]: PatientPoint): AxialCircle | undefined {
  return vessel.find(({ centre }) => Math.abs(centre[2] - z) < 2);
}

function fromAscendingAortaMm({ aorta, root }: PlainHeart, point: PatientPoint): number {
  const belowMm = root.centre[2] - point[2];
  if (belowMm > ROOT_DEPTH_MM) return Infinity;
  const centre = moved(root.centre, ROOT_LEAN, Math.max(0, belowMm));
  const found = sectionAt(aorta, point);
  const isAorta = found && (belowMm <= 0 || distance(found.centre, centre) < 8);
  return fromWallMm(isAorta ? found : { centre, radiusMm: Math.min(root.radiusMm, 18) }, point);
}

function fromAortaMm(heart: PlainHeart, point: PatientPoint): number {
  const descending = sectionAt(heart.descendingAorta, point);
  return Math.min(fromAscendingAortaMm(heart, point), descending ? fromWallMm(descending, point) : Infinity);
}

function fatShareAround(smooth: Sampler, centre: PatientPoint): number {
  const findsFat = (ray: (typeof RAYS)[number]): boolean => {
    for (let mm = 1, leftMm = FAT_REACH_MM; leftMm > 0 && mm < 20; mm++) {
      const hu = valueAt(smooth, moved(centre, ray, mm));
      if (isFat(hu)) return true;
      if (hu < CALCIUM_HU) leftMm--;
    }
    return false;
  };
  return RAYS.filter(findsFat).length / RAYS.length;
}

/** From the differences between points 2 mm apart, most of which lie in one tissue. */
function noiseAround(sample: Sampler, centre: PatientPoint): number {
  const differences = RAYS.flatMap((ray) =>
    range(3, 12).map((mm) =>
      Math.abs(valueAt(sample, moved(centre, ray, mm)) - valueAt(sample, moved(centre, ray, mm + 2))),
    ),
  );
  return Math.max(5, median(differences) / 0.954);
}

export function spotMeasurer(volume: Volume, lattice: Lattice, heart: PlainHeart): (spot: Spot) => SpotFeatures {
  const [sample, smooth] = [linearSampler(volume, 0), linearSampler(lattice, 0)];
  const { fromHeartMm, fromSkeletonMm } = surroundingsOf(lattice, heart);
  return (spot) => {
    const centre = centreOfSpot(volume, spot);
    const pixels = spot.offsets.map((offset) => toPatient(volume.grid, indexOfOffset(volume.grid, offset)));
    return {
      ...placeOn(heart, centre),
      fatShare: fatShareAround(smooth, centre),
      fromAortaMm: mean(pixels.map((pixel) => fromAortaMm(heart, pixel))),
      fromHeartMm: valueAt(fromHeartMm, centre),
      fromSkeletonMm: valueAt(fromSkeletonMm, centre),
      belowRootMm: heart.root.centre[2] - centre[2],
      peakOverNoise: (spot.peakHu - BLOOD_HU) / noiseAround(sample, centre),
    };
  };
}
