import type { Section } from '../../../core/vessels/analysis';
import { STEP_MM } from './resampled-centreline';
import { spansOf } from './trend';

/** A narrowing reaches as far as this share of the diameter is lost, and counts when its minimal lumen has lost the second. */
const LESION_EDGE = 0.08;
export const LEAST_STENOSIS = 0.2;
/** Two minimal lumens are two narrowings when the lumen between them regains this share of the lesser one's loss. */
const SEPARATING_RECOVERY = 0.6;
/** A vessel is occluded where it has lost this share of its diameter for this long. */
export const SHUT = { loss: 0.98, lengthMm: 2 };

/** The sections of a narrowing, by their numbers. */
export interface Narrowing {
  first: number;
  minimalLumen: number;
  last: number;
}

export const lossOf = ({ diameterMm, referenceMm }: Section): number => 1 - diameterMm / referenceMm;

/** `losses` are the shares of the diameter that each section has lost. */
export function narrowingsOf(losses: readonly number[]): Narrowing[] {
  const within = (first: number, last: number): Narrowing[] => {
    if (last < first) return [];
    const minimalLumen = losses.indexOf(Math.max(...losses.slice(first, last + 1)), first);
    if (losses[minimalLumen] < LEAST_STENOSIS) return [];
    const edge = (end: number, way: number): number => {
      let widest = minimalLumen;
      for (let n = minimalLumen; n !== end + way; n += way) {
        if (losses[n] < losses[widest]) widest = n;
        if (losses[n] > LEAST_STENOSIS && losses[widest] < (1 - SEPARATING_RECOVERY) * losses[n]) return widest;
      }
      return end;
    };
    const [from, to] = [edge(first, -1), edge(last, 1)];
    return [...within(first, from - 1), { first: from, minimalLumen, last: to }, ...within(to + 1, last)];
  };
  return spansOf(losses.map((loss) => loss > LESION_EDGE)).flatMap(([first, last]) => within(first, last));
}

/** Whether no lumen is left over some millimetres. One that the user drew counts. */
export function isOccluded(sections: readonly Section[], { first, last }: Narrowing): boolean {
  const unseen = sections.slice(first, last + 1).filter((section) => lossOf(section) > SHUT.loss);
  return unseen.length * STEP_MM >= SHUT.lengthMm;
}
