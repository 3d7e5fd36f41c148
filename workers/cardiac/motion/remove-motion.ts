import { sort } from 'd3-array';
import { lengthOf } from '../../../core/geometry/polyline';
import { dot } from '../../../core/geometry/vec3';
import { provenanceOf } from '../../../core/image/settle-provenance';
import { sharedArray } from '../../../core/image/volume';
import type { ArrayType, Volume, VoxelArray } from '../../../core/image/volume';
import type { CorrectedStretch, MotionSummary } from '../../../core/vessels/motion';
import type { HeartSurvey } from '../anatomy/heart';
import type { FocusedStretch } from './accepted';
import { arteryZone } from './artery-zone';
import { axialStack, stackPoint } from './axial-stack';
import type { AxialStack } from './axial-stack';
import { FAT_HU } from './beat';
import type { Beat } from './beat';
import { findSmears } from './find-smears';
import { focusOf, travelMmOf, travelOf } from './half-scan';
import { findStairSteps, joinSlabs } from './join-slabs';
import { removeShading } from './shading';
import { findHeartbeats } from './slabs';
import { stationsOf } from './stretch';
import { undoMotion } from './undo-motion';

/** Coarser voxels do not show a smear's shape. */
const COARSEST_MM = { pixel: 1.2, slice: 2.5 };

function summaryOf(stretch: FocusedStretch): CorrectedStretch {
  const { stack, bloodHu } = stretch.beat;
  const { before, after } = stretch.evidence;
  const stations = stationsOf(stretch).filter((_, n) => n % 2 === 0);
  if (stations[0].zMm > stations[stations.length - 1].zMm) stations.reverse();
  const points = stations.map(({ place, motion, zMm }) => stackPoint(stack, ...focusOf(place, motion), zMm));
  const middle = stations.length >> 1;
  const { motion } = stations[middle];
  const halfTurns = motion.startAngle / Math.PI;
  return {
    position: points[middle],
    points,
    lengthMm: lengthOf(points),
    travel: stackPoint(stack, ...travelOf(motion), 0),
    travelMm: travelMmOf(motion),
    startAngleDegrees: 180 * (halfTurns - Math.floor(halfTurns)),
    beforeHu: FAT_HU + before * (bloodHu - FAT_HU),
    afterHu: FAT_HU + after * (bloodHu - FAT_HU),
    gain: after / before,
  };
}

/** Brings smeared arteries into focus and joins the slabs, in a copy. There are no `voxels` if nothing was changed. */
export function removeMotion({ volume, survey }: { volume: Volume; survey: HeartSurvey }): {
  summary: MotionSummary;
  voxels?: VoxelArray;
} {
  const { boundariesMm, slabs } = findHeartbeats(volume);
  const found = { boundariesMm, slabs: slabs.map(({ bloodHu }) => ({ bloodHu: bloodHu ?? null })) };
  const { units, clippedBelow } = provenanceOf(volume);
  const source = axialStack(volume);
  const { x, y, z } = source;
  const firstBloodHu = slabs[0].bloodHu;
  const isFine = Math.max(x.spacingMm, y.spacingMm) <= COARSEST_MM.pixel && z.spacingMm <= COARSEST_MM.slice;
  if (!survey.isCardiac || units !== 'HU' || !isFine || firstBloodHu === undefined) {
    return { summary: { ...found, corrected: [], joins: [] } };
  }

  const zone = arteryZone(source, survey.heart);
  const beatsIn = (stack: AxialStack): Beat[] =>
    slabs.map(({ from, to, bloodHu = firstBloodHu }) => ({
      stack,
      from,
      to,
      zone,
      bloodHu,
      fatHu: Math.max(FAT_HU, clippedBelow ?? FAT_HU),
      // A floor below any shadow takes nothing from a smear.
      clippedBelow: clippedBelow !== undefined && clippedBelow > 3 * FAT_HU ? clippedBelow : undefined,
    }));
  let stack = source;
  const copy = (): AxialStack => {
    if (stack !== source) return stack;
    const voxels = sharedArray(volume.voxels.constructor as ArrayType<VoxelArray>, volume.voxels.length);
    voxels.set(volume.voxels);
    return (stack = { ...source, voxels });
  };
  const smears = findSmears(beatsIn(source), survey.heart?.grooves);
  if (smears.length > 0) {
    const arteries = smears.map(stationsOf);
    undoMotion(arteries.flat(), copy());
    removeShading(arteries, copy());
  }
  const joins = findStairSteps(beatsIn(stack));
  if (joins.length > 0) joinSlabs(joins, copy(), clippedBelow);
  return {
    summary: { ...found, corrected: sort(smears.map(summaryOf), ({ position }) => dot(position, z.direction)), joins },
    voxels: stack === source ? undefined : stack.voxels,
  };
}
