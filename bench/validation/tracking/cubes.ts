/** Cubes of a scan, turned and scaled at random, with the centrelines that the network should find in them. */
import { range } from 'd3-array';
import { spoke } from '../../../core/geometry/directions';
import { resampled } from '../../../core/geometry/polyline';
import {
  cross,
  distance,
  dot,
  moved,
  normalized,
  perAxis,
  perpendiculars,
  scaled,
  subtract,
} from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import type { Volume } from '../../../core/image/volume';
import type { Random } from '../../../core/random';
import { clamp } from '../../../core/statistics';
import type { BranchList } from '../../../core/vessels/branches';
import type { Heart } from '../../../workers/cardiac/anatomy/heart';
import { depthInRegion } from '../../../workers/cardiac/tracking/proposal';
import { CELL, REACH } from '../../../workers/vessels/paths/network';
import { BRIGHTEST, LATTICE_MM } from '../../../workers/vessels/paths/ridge-field';
import type { Node } from '../../../workers/vessels/tracking/pieces';
import type { Pose } from '../../../workers/vessels/tracking/pose';
import { Probe } from '../../../workers/vessels/tracking/probe';
import type { PhantomTruth } from './cases';
import type { Lesson } from './examples';

/** A place on a vessel, and the target's height there. NaN excuses what may or may not be an artery. */
type Centre = Pick<Pose, 'centre' | 'radiusMm'> & { height: number };

export interface CubeSource {
  probe: Probe;
  heart: Heart;
  arteries: Centre[];
  others: Centre[];
}

export interface Cube {
  input: Float32Array;
  target: Float32Array;
  /** Those to work out: the ones on the heart. */
  cells: number[];
}

/** In cells, with the margin that the taps read. */
export const SIDE = 18;
/** The standard deviation of the target across a centreline: in points, or as a share of a wide artery's radius. */
const SPREAD = { least: 0.8, share: 0.45 };

/** Veins are still wanted, since what drains into one is a vein too. At full height the wide ones drown their neighbours. */
const VEIN_HEIGHT = 0.4;
/** A marked artery with no piece this near was missed. */
const MISSED_MM = 2.5;

const offsetOf = (i: number, j: number, k: number): number =>
  8 * ((i >> 1) + SIDE * ((j >> 1) + SIDE * (k >> 1))) + ORDER[(i & 1) + 2 * (j & 1) + 4 * (k & 1)];
const ORDER = range(8).map((n) => CELL.findIndex(([i, j, k]) => i + 2 * j + 4 * k === n));

function forEachWithin([x, y, z]: Vec3, reach: number, visit: (offset: number, squared: number) => void): void {
  for (let k = Math.max(0, Math.ceil(z - reach)); k < Math.min(2 * SIDE, z + reach); k++) {
    for (let j = Math.max(0, Math.ceil(y - reach)); j < Math.min(2 * SIDE, y + reach); j++) {
      for (let i = Math.max(0, Math.ceil(x - reach)); i < Math.min(2 * SIDE, x + reach); i++) {
        const squared = (i - x) ** 2 + (j - y) ** 2 + (k - z) ** 2;
        if (squared < reach * reach) visit(offsetOf(i, j, k), squared);
      }
    }
  }
}

/** Motion and thick slices set z apart, so a cube is only tilted from it. */
function axesAtRandom({ between, normal, uniform }: Random): Vec3[] {
  const sign = (): number => (uniform() < 0.5 ? -1 : 1);
  const up = normalized([0.2 * normal(), 0.2 * normal(), sign()]);
  const along = spoke(...perpendiculars(up), between(0, 2 * Math.PI));
  return [along, scaled(cross(up, along), sign()), up];
}

/** Patients' scans are softer and smoother than most phantoms. */
function soften(values: Float32Array, share: number): void {
  for (const stride of [1, 2 * SIDE, 4 * SIDE * SIDE]) {
    const sharp = values.slice();
    for (let at = stride; at < values.length - stride; at++)
      values[at] += share * (sharp[at - stride] + sharp[at + stride] - 2 * sharp[at]);
  }
}

export function drawCube({ probe, heart, arteries, others }: CubeSource, random: Random): Cube {
  const { between, normal, uniform } = random;
  const [axes, stepMm] = [axesAtRandom(random), LATTICE_MM * between(0.85, 1.15) ** 2];
  const scatterMm = uniform() < 0.75 ? 4 : 20;
  const middle = moved(arteries[Math.floor(uniform() * arteries.length)].centre, perAxis(normal), scatterMm);
  const placeAt = (...index: Vec3): PatientPoint =>
    axes.reduce<PatientPoint>((place, axis, n) => moved(place, axis, stepMm * (index[n] - SIDE)), middle);
  const values = new Float32Array(CELL.length * SIDE ** 3);
  const cube: Cube = { input: values.slice(), target: values.slice(), cells: [] };
  for (let row = 0; row < 4 * SIDE * SIDE; row++) {
    probe.addRay(placeAt(0, row % (2 * SIDE), Math.floor(row / (2 * SIDE))), axes[0], 0, stepMm, 2 * SIDE);
    values.set(probe.read().subarray(0, 2 * SIDE), 2 * SIDE * row);
  }
  soften(values, Math.max(0, between(-0.2, 0.25)));
  const [gain, floorHu] = [between(0.6, 1.25) / heart.bloodHu, between(-20, 35)];
  for (let k = 0, at = 0; k < 2 * SIDE; k++) {
    for (let j = 0; j < 2 * SIDE; j++) {
      // Where the scan was clipped, 0 stays 0.
      for (let i = 0; i < 2 * SIDE; i++, at++)
        cube.input[offsetOf(i, j, k)] = clamp(gain * (values[at] - Math.max(floorHu, -values[at] / 2)), 0, BRIGHTEST);
      const isInner = Math.min(j, k, 2 * SIDE - 1 - j, 2 * SIDE - 1 - k) >= 2 * REACH && j % 2 === 0 && k % 2 === 0;
      for (let i = 2 * REACH; isInner && i < 2 * (SIDE - REACH); i += 2)
        if (depthInRegion(heart, placeAt(i, j, k)) > 0) cube.cells.push(offsetOf(i, j, k) / CELL.length);
    }
  }
  cube.cells.splice(0, cube.cells.length % 4);
  for (const { centre, radiusMm, height } of [...others, ...arteries]) {
    if (distance(centre, middle) > Math.sqrt(3) * SIDE * stepMm) continue;
    const spread = Math.max(SPREAD.least, (SPREAD.share * radiusMm) / stepMm);
    const index = perAxis((axis) => SIDE + dot(subtract(centre, middle), axes[axis]) / stepMm);
    forEachWithin(index, (Number.isNaN(height) ? 4 : 3) * spread, (at, squared) => {
      cube.target[at] = Math.max(cube.target[at] || 0, height * Math.exp(-squared / (2 * spread ** 2)));
    });
  }
  return cube;
}

/** `truth` lies on `volume`. */
export function phantomSource(volume: Volume, heart: Heart, { tree, veins }: PhantomTruth): CubeSource {
  const centresOf = ({ branches }: BranchList, height: number): Centre[] =>
    branches
      .map((branch) => resampled(branch, LATTICE_MM / 2))
      .flatMap(({ points, radii }) => points.map((centre, n) => ({ centre, radiusMm: radii[n], height })));
  return { probe: new Probe(volume), heart, arteries: centresOf(tree, 1), others: centresOf(veins, VEIN_HEIGHT) };
}

/** A real heart's centrelines are the pieces that run through its landmarks, and the way between those where no piece does. */
export function realSource(volume: Volume, { heart, known, labels, inVeins }: Omit<Lesson, 'pieces'>): CubeSource {
  const centresOf = (nodes: Node[], height: number): Centre[] =>
    nodes.map(({ centre, radiusMm }) => ({ centre, radiusMm, height }));
  const labelled = [...labels.keys()];
  const found = labelled.filter((node) => labels.get(node) !== 'unknown');
  const missed = known.arteries.flatMap(({ points, smearsMm, reachesMm, isGuessed }) =>
    points.flatMap((centre, n) => {
      if (found.some((node) => distance(node.centre, centre) < MISSED_MM)) return [];
      return [{ centre, radiusMm: LATTICE_MM, height: isGuessed[n] || smearsMm[n] > reachesMm[n] ? NaN : 1 }];
    }),
  );
  return {
    probe: new Probe(volume),
    heart,
    arteries: [...centresOf(found, 1), ...missed.filter(({ height }) => height === 1)],
    others: [...missed, ...centresOf(labelled, NaN), ...centresOf([...inVeins], VEIN_HEIGHT)],
  };
}
