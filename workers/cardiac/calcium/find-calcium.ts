import { sum } from 'd3-array';
import { perArtery } from '../../../core/cardiac/calcium';
import type { CalciumArtery, CalciumMasks } from '../../../core/cardiac/calcium';
import { InputError } from '../../../core/errors';
import { linearSampler } from '../../../core/image/sampler';
import type { Volume } from '../../../core/image/volume';
import { quantile } from '../../../core/statistics';
import { ramp, valueAt } from '../anatomy/lattice';
import type { Lattice } from '../anatomy/lattice';
import { axialLatticeOf } from './axial-lattice';
import { groupSpots, runsOfSpots } from './group-spots';
import { findPlainHeart } from './plain-heart';
import type { PlainHeart } from './plain-heart';
import { centreOfSpot, placeOn, spotMeasurer } from './spot-features';
import type { SpotFeatures } from './spot-features';
import { spotsWithin } from './spots';
import type { Spot } from './spots';

/** Blood without contrast measures about 45 HU. */
const ENHANCED_BLOOD_HU = 100;
/** Beyond this many deviations from every course, no other evidence could make a spot coronary. */
const FARTHEST_DEVIATIONS = 3;
/** No artery's calcium is so wide within a slice. */
const LARGEST_SPOT_MM2 = 600;

/** The log odds that a spot lies in a coronary artery. Each line weighs one other thing that it could be. */
function logOddsOf(features: SpotFeatures, { areaMm2 }: Spot): number {
  const { deviations, fatShare, fromAortaMm, fromHeartMm, fromSkeletonMm, belowRootMm, peakOverNoise } = features;
  // The tails are heavy, since a large right atrium or a winding artery takes a course far from the usual one.
  const elsewhere = 3.5 * Math.log1p(deviations ** 2 / 3.5) + 0.5 * Math.max(0, fromHeartMm - 11);
  const buried = 5 * ramp(fatShare, 0.35, 0.05) + 3 * ramp(fromHeartMm, 0, -4);
  // The valves lie well below the left main, which often runs against the pulmonary trunk with no fat between them.
  const valve = (0.3 + 0.7 * ramp(belowRootMm, 2, 10)) * buried - 1.5 * ramp(fatShare, 0.4, 0.7);
  const aorta = 9 * ramp(fromAortaMm, 4, 0.5);
  const bone = 7 * ramp(fromSkeletonMm, 6, 2);
  const noise = 4 * Math.max(0, 4.3 - peakOverNoise) * ramp(areaMm2, 12, 3);
  return 3.5 - elsewhere - valve - aorta - bone - noise;
}

/** The heart of a scan that can be scored. */
export function scorableHeart(lattice: Lattice): PlainHeart {
  const heart = findPlainHeart(lattice);
  if (!heart) {
    throw new InputError(
      'No heart without contrast was found. The calcium score needs a non-contrast CT that shows the aortic root.',
    );
  }
  const sample = linearSampler(lattice, 0);
  const bloodHu = quantile(
    heart.chambers.map((point) => valueAt(sample, point)),
    0.75,
  );
  if (bloodHu > ENHANCED_BLOOD_HU) {
    throw new InputError(
      `This scan has contrast: the heart's blood measures ${Math.round(bloodHu)} HU. The calcium score needs a non-contrast series.`,
    );
  }
  return heart;
}

/** The calcium of each coronary artery in a CT without contrast. */
export function findCalcium(volume: Volume): CalciumMasks {
  const lattice = axialLatticeOf(volume);
  const heart = scorableHeart(lattice);
  const measure = spotMeasurer(volume, lattice, heart);
  const candidates = spotsWithin(volume, Uint32Array.of(0, volume.voxels.length)).filter(
    (spot) =>
      spot.areaMm2 < LARGEST_SPOT_MM2 && placeOn(heart, centreOfSpot(volume, spot)).deviations < FARTHEST_DEVIATIONS,
  );
  const found = groupSpots(volume.grid, candidates).flatMap((lesion): { spot: Spot; artery: CalciumArtery }[] => {
    const judged = lesion.map((spot) => {
      const features = measure(spot);
      return { spot, artery: features.artery, logOdds: logOddsOf(features, spot) };
    });
    // A slice through a lesion's edge shows little of its surroundings, so the whole lesion has half of the say.
    const shared = sum(judged, ({ spot, logOdds }) => spot.areaMm2 * logOdds) / sum(lesion, ({ areaMm2 }) => areaMm2);
    return judged.filter(({ logOdds }) => logOdds + shared > 0);
  });
  return perArtery((artery) => runsOfSpots(found.filter((each) => each.artery === artery).map(({ spot }) => spot)));
}
