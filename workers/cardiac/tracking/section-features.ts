import { maxIndex } from 'd3-array';
import { fan } from '../../../core/geometry/directions';
import { distance, dot, subtract } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { mean, near } from '../../../core/statistics';
import type { RidgeField } from '../../vessels/paths/ridge-field';
import type { Section } from '../../vessels/tracking/section';
import { HEART_LABELS } from '../anatomy/heart';
import type { Heart } from '../anatomy/heart';
import { coursesOf, nearnessOf, placeOn, valueNear } from './place';

/** Place changes slowly, so this many sections share it. */
const PLACE_EVERY = 4;
const SHELL = fan(18);
/** A section is seen with the means over this many neighbours on each side. */
const WINDOWS = [4, 18];

const shellAt = ([x, y, z]: Vec3, mm: number): Vec3[] =>
  SHELL.map((out) => [x + mm * out[0], y + mm * out[1], z + mm * out[2]]);

function placeFeatures(heart: Heart, { centre, tangent }: Section): number[] {
  const { labels, depthMm, root, axes } = heart;
  const shares = (mm: number): number[] => {
    const counts = new Array<number>(8).fill(0);
    for (const place of shellAt(centre, mm)) counts[valueNear(labels, place, 0)] += 1 / SHELL.length;
    const { leftAtrium, leftVentricle, rightAtrium, rightVentricle, aorta, pulmonaryArtery } = HEART_LABELS;
    const right = counts[rightAtrium] + counts[rightVentricle] + counts[pulmonaryArtery];
    return [counts[leftAtrium], counts[leftVentricle], right, counts[aorta]];
  };
  const places = coursesOf(heart).map((course) => placeOn(course, centre));
  const fromBase = subtract(centre, axes.base);
  return [
    ...shares(3),
    ...shares(10),
    Math.tanh(valueNear(depthMm, centre, -20) / 10),
    Math.exp(-distance(centre, root.centre) / 40),
    dot(fromBase, axes.apical) / distance(axes.base, axes.apex),
    Math.tanh(dot(fromBase, axes.apical) / 15),
    Math.abs(dot(tangent, axes.apical)),
    ...places.map(nearnessOf),
    Math.max(...places.map((place) => nearnessOf(place) * dot(place.tangent, tangent) ** 2)),
  ];
}

/** What the scoring model sees of each section of a piece: contrast, shape and place, alone and with its neighbours. */
export function sectionFeatures(piece: readonly Section[], field: RidgeField, heart: Heart): number[][] {
  const last = piece.length - 1;
  const at = (n: number): Section => piece[Math.max(0, Math.min(last, n))];
  const own = piece.map((section, n) => {
    const offset = field.offsetOf(section.centre);
    return [
      section.level,
      Math.sqrt(section.contrast),
      Math.log(section.radiusMm),
      section.enhancement,
      section.closure,
      section.darkest,
      section.surroundings,
      section.unevenness,
      section.airShare,
      +section.hasCalcium,
      offset < 0 ? 0 : Math.sqrt(field.ridgeAt(offset)),
      Math.sqrt(field.guide?.(section.centre[0], section.centre[1], section.centre[2]) ?? 0),
      distance(at(n - 2).tangent, at(n + 2).tangent),
      Math.abs(at(n - 2).level - at(n + 2).level),
    ];
  });
  const sums = [own[0].map(() => 0)];
  for (const row of own) sums.push(row.map((value, n) => value + sums[sums.length - 1][n]));
  // An artery is widest where it is bright and near the aorta. A vein is widest far from it.
  const widths = piece.map((_, n) => mean(near(piece, n, 8).map(({ radiusMm }) => radiusMm)));
  const widest = maxIndex(widths);
  const widestLevel = mean(near(piece, widest, 8).map(({ level }) => level));
  const fromRoot = (n: number): number => distance(at(n).centre, heart.root.centre);
  const taper = (n: number): number =>
    Math.log(widths[Math.min(last, n + 20)] / widths[Math.max(0, n - 20)]) *
    Math.tanh((fromRoot(n + 20) - fromRoot(n - 20)) / 10);
  let slow: number[] = [];
  return own.map((row, n) => {
    const features = row.slice();
    for (const reach of WINDOWS) {
      const [from, to] = [Math.max(0, n - reach), Math.min(last, n + reach) + 1];
      for (let m = 0; m < row.length; m++) features.push((sums[to][m] - sums[from][m]) / (to - from));
      features.push(Math.sqrt((to - from) / (2 * reach + 1)));
    }
    if (n % PLACE_EVERY === 0) {
      const around = shellAt(at(n + 1).centre, 6.5).map((place) => field.brightness[field.offsetOf(place)] ?? 0);
      around.sort((a, b) => a - b);
      const place = [...placeFeatures(heart, at(n + 1)), taper(n), Math.exp(-fromRoot(widest) / 40)];
      slow = [around[3], around[8], around[13], around[16], ...place, Math.log(widths[widest]), widestLevel];
    }
    return features.concat(slow);
  });
}
