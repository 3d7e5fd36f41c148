import { sort } from 'd3-array';
import { moved } from '../../../core/geometry/vec3';
import type { RidgeField } from '../paths/ridge-field';
import type { Pose } from './pose';

/** Noise and specks do not last this far along their own direction. */
const ALONG_MM = [-2.4, -1.2, 1.2, 2.4];

/** The start of a run at a point of the field. Blur dims a thin vessel, so brightness hints at the radius. */
export function seedAt(field: RidgeField, offset: number): Pose {
  return {
    centre: field.placeOf(offset),
    tangent: field.directionAt(offset),
    radiusMm: 0.7 + field.brightness[offset],
  };
}

/** The points that are brighter than their neighbours along two axes, and stand `leastRidge` high. */
function crestsOf(field: RidgeField, leastRidge: number): number[] {
  const { isOpen, centreness: values = field.brightness } = field;
  const [row, plane] = [field.strides[1] | 0, field.strides[2] | 0];
  const crests: number[] = [];
  for (let offset = 0; offset < isOpen.length; offset++) {
    if (isOpen[offset] === 0) continue;
    const value = values[offset];
    if (value < leastRidge) continue;
    let axes = value > values[offset - 1] && value >= values[offset + 1] ? 1 : 0;
    if (value > values[offset - row] && value >= values[offset + row]) axes++;
    if (axes > 0 && value > values[offset - plane] && value >= values[offset + plane]) axes++;
    if (axes < 2) continue;
    // Most crests are noise, and stand high along no axis. That is quicker to tell than their ridge.
    const lowest = Math.min(
      Math.max(values[offset - 3], values[offset + 3]),
      Math.max(values[offset - 3 * row], values[offset + 3 * row]),
      Math.max(values[offset - 3 * plane], values[offset + 3 * plane]),
    );
    if (value - lowest > 1.5 * leastRidge && field.heightAt(offset) > leastRidge) crests.push(offset);
  }
  return crests;
}

/** The crests of the field that stand `leastRidge` high for some way, in the order of their height. */
export function seedsOf(field: RidgeField, leastRidge: number): Pose[] {
  const seeds: { pose: Pose; ridge: number }[] = [];
  for (const offset of crestsOf(field, leastRidge)) {
    const pose = seedAt(field, offset);
    let ridge = 0;
    for (const mm of ALONG_MM) {
      const next = field.offsetOf(moved(pose.centre, pose.tangent, mm));
      if (next >= 0) ridge += field.heightAt(next) / ALONG_MM.length;
    }
    if (ridge > leastRidge) seeds.push({ pose, ridge });
  }
  return sort(seeds, ({ ridge }) => -ridge).map(({ pose }) => pose);
}
