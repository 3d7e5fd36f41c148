import type { Acquisition } from './acquisition';
import type { Organ } from './organs';

export type Tissue = Organ | 'vein' | 'lungVessel';

export const FAT_HU = -85;
export const SOFT_TISSUE_HU = 50;
export const MYOCARDIUM_HU = 100;

/** The numbers in a heart's label map. All else is 0. */
export const LABELS = {
  artery: 1,
  aorta: 2,
  leftVentricle: 3,
  leftAtrium: 4,
  rightVentricle: 5,
  rightAtrium: 6,
  pulmonaryArtery: 7,
  vein: 8,
  lungVessel: 9,
} as const;

export function labelOf(tissue: Tissue): number {
  return (LABELS as Partial<Record<Tissue, number>>)[tissue] ?? 0;
}

export function tissueValuesHu(
  { aortaHu, rightHeartHu, veinHu }: Acquisition,
  enhancement: number,
): Record<Tissue, number> {
  return {
    lung: -830,
    liver: 70,
    bone: 290,
    fat: FAT_HU,
    wall: SOFT_TISSUE_HU,
    myocardium: MYOCARDIUM_HU,
    rightAtrium: 0.95 * rightHeartHu * enhancement,
    rightVentricle: rightHeartHu * enhancement,
    pulmonaryArtery: 1.05 * rightHeartHu * enhancement,
    leftAtrium: 1.02 * aortaHu * enhancement,
    leftVentricle: 0.98 * aortaHu * enhancement,
    aorta: aortaHu * enhancement,
    vein: veinHu * enhancement,
    lungVessel: 0.8 * aortaHu * enhancement,
  };
}
