/** Blocks arteries in a scan. None of the real hearts has an occlusion of its own. */
import { boxAround, indexBoxOf } from '../../core/geometry/box';
import { indexOfOffset, toPatient } from '../../core/geometry/grid';
import { resampled } from '../../core/geometry/polyline';
import type { Tube } from '../../core/geometry/polyline';
import { forEachRow } from '../../core/image/volume';
import type { Volume } from '../../core/image/volume';
import type { Random } from '../../core/random';
import { taper } from '../../core/statistics';
import { nearestOnTubes } from '../../core/vessels/nearest-on-tree';

const STEP_MM = 0.5;
const LENGTH_MM = [7, 22] as const;
/** The artery must show for this far before the plug, and beyond it. */
const OPEN_MM = { before: 6, beyond: 35 };
const FURTHEST_MM = 70;
/** The lumen's blurred rim is taken out in full to the first of these, and no further than the second. */
const RIM_MM = [0.5, 1.4] as const;

/** A stretch of the artery to block, if it is long enough. */
export function plugIn(artery: Tube, { between }: Random): Tube | undefined {
  const { points, radii } = resampled(artery, STEP_MM);
  const lengthMm = between(...LENGTH_MM);
  const latestMm = Math.min(FURTHEST_MM, points.length * STEP_MM - OPEN_MM.beyond - lengthMm);
  if (latestMm < OPEN_MM.before) return undefined;
  const fromMm = between(OPEN_MM.before, latestMm);
  const [from, to] = [fromMm, fromMm + lengthMm].map((mm) => Math.round(mm / STEP_MM));
  return { points: points.slice(from, to), radii: radii.slice(from, to) };
}

/** Fills the plug with soft plaque, which ends in blunt stumps. A trace of the blood stays. */
export function occlude({ grid, voxels }: Volume, plug: Tube, { between }: Random): void {
  const [onPlug, plaqueHu, trace] = [nearestOnTubes([plug]), between(10, 80), between(0, 0.08)];
  forEachRow(grid, indexBoxOf(grid, boxAround(plug.points, 5)), (start, _, length) => {
    for (let at = start; at < start + length; at++) {
      const { segment, distanceMm } = onPlug(toPatient(grid, indexOfOffset(grid, at)));
      const share = (1 - trace) * taper(distanceMm - plug.radii[segment], ...RIM_MM);
      voxels[at] -= share * Math.max(0, voxels[at] - plaqueHu);
    }
  });
}
