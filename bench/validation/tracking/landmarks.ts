/**
 * Scores a tree against landmarks on the ten real hearts of `$OSTIUM_PUBLIC_SCANS/hearts`. The landmarks are
 * model-labelled: an AI model placed them on projections and slices, without sight of any tracked tree.
 */
import { fan } from '../../../core/geometry/directions';
import { offsetAt } from '../../../core/geometry/grid';
import { evenlySpaced } from '../../../core/geometry/polyline';
import { moved } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import type { Volume } from '../../../core/image/volume';
import { nearestOnTubes } from '../../../core/vessels/nearest-on-tree';
import marked from './landmarks.json';

export interface MarkedVessel {
  /** An artery's name, `small` for a branch too small to be scored, or `vein`. */
  name: string;
  /** In LPS millimetres. An artery's run from its origin to as far as it is plain. */
  points: PatientPoint[];
  /** The points that lie in a motion smear, where the artery's middle is a guess. */
  smeared?: number[];
}

export const LANDMARKS = marked as unknown as Record<string, MarkedVessel[]>;
const MAIN_ARTERIES = ['LAD', 'LCX', 'RCA'];

export const isMain = ({ name }: { name: string | null }): boolean => MAIN_ARTERIES.includes(name ?? '');

const HIT_MM = 2.5;
const SMEARED_HIT_MM = 6;
const VEIN_HIT_MM = 1.5;
/** A leak is more than this length of centreline, this deep in a chamber or this far from the heart. */
const LEAK_MM = 3;
const OUTSIDE_MM = 20;
const DIRECTIONS = fan(40);

type Line = { points: PatientPoint[]; name: string | null };

export interface ArteryScore {
  name: string;
  hits: boolean[];
  /** A main artery: its last landmark and four in five of all. A side branch: more than half. */
  isFollowed: boolean;
  /** At least half of the landmarks that were hit lie on a branch of that name. */
  isNamed: boolean;
}

/** How near a line must come to landmark `n` of an artery. */
export function toleranceMm({ smeared }: Pick<MarkedVessel, 'smeared'>, n: number): number {
  return smeared?.includes(n) ? SMEARED_HIT_MM : HIT_MM;
}

export function scoreArteries(heart: string, branches: Line[]): ArteryScore[] {
  const onTree = nearestOnTubes(branches);
  return LANDMARKS[heart]
    .filter(({ name }) => !['LM', 'small', 'vein'].includes(name))
    .map(({ name, points, smeared = [] }) => {
      const nearest = points.map(onTree);
      const hits = nearest.map(({ distanceMm }, n) => distanceMm <= toleranceMm({ smeared }, n));
      const found = nearest.filter((_, n) => hits[n]);
      const share = found.length / points.length;
      return {
        name,
        hits,
        isFollowed: isMain({ name }) ? hits[hits.length - 1] && share >= 0.8 : share > 0.5,
        isNamed:
          found.length > 0 && 2 * found.filter(({ tube }) => branches[tube].name === name).length >= found.length,
      };
    });
}

/** What the tree leaks into. `labels` are the human ones, which take in some arteries. So places on a marked artery are excused, as are the veins that cross one. */
export function leaksOf(heart: string, branches: Line[], labels: Volume): string[] {
  const onTree = nearestOnTubes(branches);
  const onArteries = nearestOnTubes(LANDMARKS[heart].filter(({ name }) => name !== 'vein'));
  const labelAt = (place: PatientPoint): number => labels.voxels[offsetAt(labels.grid, place) ?? -1] ?? 0;
  const around = (place: PatientPoint, mm: number): number[] => DIRECTIONS.map((way) => labelAt(moved(place, way, mm)));
  const unmarked = branches
    .flatMap(({ points }) => evenlySpaced(points, 1))
    .filter((place) => onArteries(place).distanceMm > SMEARED_HIT_MM);
  const inChamber = unmarked.filter((place) => around(place, LEAK_MM).every((label) => label > 1));
  const outside = unmarked.filter((place) =>
    [OUTSIDE_MM / 2, OUTSIDE_MM].every((mm) => !around(place, mm).some(Boolean)),
  );
  const inVein = LANDMARKS[heart]
    .flatMap(({ name, points }) => (name === 'vein' ? points : []))
    .filter((place) => onTree(place).distanceMm < VEIN_HIT_MM && onArteries(place).distanceMm > HIT_MM);
  return [
    ...(inVein.length > 0 ? [`${inVein.length} vein landmarks`] : []),
    ...(inChamber.length > LEAK_MM ? [`${inChamber.length} mm in a chamber`] : []),
    ...(outside.length > LEAK_MM ? [`${outside.length} mm outside the heart`] : []),
  ];
}
