import { cross, range } from 'd3-array';
import type { Volume } from '../../../core/image/volume';
import { taper } from '../../../core/statistics';
import { boxAround } from '../../../core/geometry/box';
import { cornersOf, offsetAt } from '../../../core/geometry/grid';
import { cornersBetween, distance, dot, subtract } from '../../../core/geometry/vec3';
import { linearSampler } from '../../../core/image/sampler';
import type { Sampler } from '../../../core/image/sampler';
import { HEART_LABELS } from '../anatomy/heart';
import type { Heart } from '../anatomy/heart';
import { placeOf, stackPoint } from './axial-stack';
import type { AxialStack, StackAxis } from './axial-stack';
import type { Lattice } from './plane';

/** Arteries lie this deep under the pericardium's outline, which is itself only good to a few millimetres. */
const DEPTH_MM = { least: -4, most: 26 };
/** Nor do they lie this far inside a chamber. The right heart's outline is less sure, since it is often unenhanced. */
const INSIDE_MM = { left: 3, right: 7 };
/** They run over the ventricles, or this near the groove at their base, and not over the atria or the great vessels. */
const GROOVE_MM = 20;
/** Between these distances outside the outline, tissue stops moving with the heart. */
const FIXED_MM = { inner: 4, outer: 10 };
const AORTIC_WALL_MM = 2;
const CELL_MM = 3;

/** Where coronary arteries can lie. Ribs, vertebrae, trabeculae and the lungs' vessels draw thin curves too. */
export interface ArteryZone {
  /** The part of the slices that holds it, in 1 mm pixels. */
  area: Lattice;
  /** Tells whether a place of the slice at `zMm` is in it. */
  at: (zMm: number) => (xMm: number, yMm: number) => boolean;
  /** How far a place lies inside the heart's outline, or 0 where that is not known. */
  depthAt: (xMm: number, yMm: number, zMm: number) => number;
  /** How far a place takes part in the heart's motion: 1 within the heart, and 0 in the lungs and the chest wall. */
  freedomAt: (xMm: number, yMm: number, zMm: number) => number;
  /** 1 in the aorta and its wall, and 0 beyond. */
  aortaAt: (xMm: number, yMm: number, zMm: number) => number;
}

/** The aorta's label, with its wall. */
function aortaShares({ labels: { grid, voxels } }: Heart): Volume<Uint8Array> {
  const shares = new Uint8Array(voxels.length);
  const reach = Math.round(AORTIC_WALL_MM / grid.spacing[0]);
  const steps = range(-reach, reach + 1);
  const near = cross(steps, steps, (i, j) => i + grid.size[0] * j);
  for (let at = -1; (at = voxels.indexOf(HEART_LABELS.aorta, at + 1)) >= 0;)
    for (const step of near) shares[at + step] = 1;
  return { grid, voxels: shares };
}

/** With no heart, as in a small crop, it is the whole scan. */
export function arteryZone(stack: AxialStack, heart: Heart | undefined): ArteryZone {
  const box = heart && boxAround(cornersOf(heart.labels.grid));
  const span = (axis: StackAxis): [number, number] => {
    const places = box
      ? cornersBetween(box.min, box.max).map((corner) => dot(corner, axis.direction))
      : [-Infinity, Infinity];
    const start = Math.ceil(Math.max(axis.startMm, Math.min(...places) + DEPTH_MM.least));
    const end = Math.floor(Math.min(placeOf(axis, axis.count), Math.max(...places) - DEPTH_MM.least));
    return [start, Math.max(1, end - start)];
  };
  const [[left, width], [top, height]] = [span(stack.x), span(stack.y)];
  const area = { left, top, width, height, pixelMm: 1 };
  const isInArea = (xMm: number, yMm: number): boolean =>
    xMm >= left && yMm >= top && xMm < left + width && yMm < top + height;
  if (!heart) return { area, at: () => isInArea, freedomAt: () => 1, depthAt: () => 0, aortaAt: () => 0 };

  const depthAt = linearSampler(heart.depthMm, -Infinity);
  const { grid, voxels } = heart.labels;
  const grooves = [...heart.grooves.leftAtrioventricular, ...heart.grooves.rightAtrioventricular];
  const holds = (xMm: number, yMm: number, zMm: number): boolean => {
    const point = stackPoint(stack, xMm, yMm, zMm);
    const depthMm = depthAt(point[0], point[1], point[2]);
    if (depthMm < DEPTH_MM.least || depthMm > DEPTH_MM.most) return false;
    const isOnVentricles = dot(subtract(point, heart.axes.base), heart.axes.apical) > 0;
    if (!isOnVentricles && grooves.every((groove) => distance(groove, point) > GROOVE_MM)) return false;
    const labelAt = (dx: number, dy: number): number =>
      voxels[offsetAt(grid, stackPoint(stack, xMm + dx, yMm + dy, zMm)) ?? -1] ?? 0;
    const label = labelAt(0, 0);
    if (label <= HEART_LABELS.other) return true;
    const isRight = label === HEART_LABELS.rightAtrium || label === HEART_LABELS.rightVentricle;
    const mm = isRight ? INSIDE_MM.right : INSIDE_MM.left;
    return [labelAt(mm, 0), labelAt(-mm, 0), labelAt(0, mm), labelAt(0, -mm)].some((other) => other !== label);
  };
  const slices = new Map<number, Int8Array>();
  const across = Math.ceil(width / CELL_MM) + 2;
  const [firstI, firstJ] = [Math.floor(left / CELL_MM), Math.floor(top / CELL_MM)];
  const [[ux, uy, uz], [vx, vy, vz], [wx, wy, wz]] = [stack.x.direction, stack.y.direction, stack.z.direction];
  const inStack =
    (sample: Sampler): Sampler =>
    (x, y, z) =>
      sample(x * ux + y * vx + z * wx, x * uy + y * vy + z * wy, x * uz + y * vz + z * wz);
  const depthInStack = inStack(depthAt);
  return {
    area,
    aortaAt: inStack(linearSampler(aortaShares(heart), 0)),
    depthAt: depthInStack,
    freedomAt: (x, y, z) => taper(-depthInStack(x, y, z), FIXED_MM.inner, FIXED_MM.outer),
    at: (zMm) => {
      const known = slices.get(zMm) ?? new Int8Array(across * (Math.ceil(height / CELL_MM) + 2));
      slices.set(zMm, known);
      return (xMm, yMm) => {
        if (!isInArea(xMm, yMm)) return false;
        const i = Math.round(xMm / CELL_MM);
        const j = Math.round(yMm / CELL_MM);
        return (known[i - firstI + across * (j - firstJ)] ||= holds(CELL_MM * i, CELL_MM * j, zMm) ? 1 : -1) > 0;
      };
    },
  };
}
