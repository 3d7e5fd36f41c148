import type { ArteryZone } from './artery-zone';
import { indexAt, nearestIndex } from './axial-stack';
import type { AxialStack } from './axial-stack';

export const FAT_HU = -90;
/** Darker than any shadow that a moving artery casts in fat. */
export const LUNG_HU = -350;
/** Shadows count down to here. Below it lies lung, whose edge would outweigh all else. */
export const DARKEST_HU = -170;

/** Arteries are followed in layers this thick, which lie at whole multiples of it in the patient. */
export const LAYER_MM = 1.5;

/** One heartbeat's slab, with what is needed to read it. */
export interface Beat {
  stack: AxialStack;
  from: number;
  to: number;
  bloodHu: number;
  /** The value of fat as this scan shows it, which is higher if the scan was clipped. */
  fatHu: number;
  clippedBelow?: number;
  zone: ArteryZone;
}

/** The slices of a layer that belong to the beat, or the nearest one if slices are thicker than layers. */
export function slicesOf({ stack: { z }, from, to }: Beat, layer: number): { from: number; to: number } {
  const firstAbove = (placeMm: number): number => Math.ceil(indexAt(z, placeMm) - 1e-3);
  const halfMm = Math.max(LAYER_MM, z.spacingMm) / 2;
  const [start, end] = [firstAbove(layer * LAYER_MM - halfMm), firstAbove(layer * LAYER_MM + halfMm)];
  return { from: Math.max(from, start), to: Math.min(to, end) };
}

/** Whether the slice nearest a place is one of the beat's. */
export function holds({ stack, from, to }: Beat, zMm: number): boolean {
  const k = nearestIndex(stack.z, zMm);
  return k >= from && k < to;
}

export function hasLayer(beat: Beat, layer: number): boolean {
  const { from, to } = slicesOf(beat, layer);
  return from < to;
}

export function layersOf(beat: Beat): number[] {
  const { startMm, spacingMm } = beat.stack.z;
  const first = Math.floor((startMm + (beat.from - 1) * spacingMm) / LAYER_MM);
  const count = Math.ceil(((beat.to - beat.from + 2) * spacingMm) / LAYER_MM) + 1;
  return Array.from({ length: count }, (_, n) => first + n).filter((layer) => hasLayer(beat, layer));
}
