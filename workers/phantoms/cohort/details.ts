import { range } from 'd3-array';
import { spoke } from '../../../core/geometry/directions';
import { eased, evenlySpaced, type Tube } from '../../../core/geometry/polyline';
import { lerp, moved, normalized, patientPoint, perAxis, subtract } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import type { Random } from '../../../core/random';
import { CARDIAC_AXES, cardiac, onVentricle } from '../heart/frame';
import { lungTree } from '../heart/neighbours';
import { tapering } from '../tapering';
import { SINUS_DIRECTIONS } from './chambers';
import type { Chambers } from './chambers';
import type { Chest } from './chest';
import { HEART_LAYERS, TISSUES } from './tissues';
import type { Tissue } from './tissues';

/** A tube that is painted on the organs. */
export interface Detail extends Tube {
  tissue: Tissue;
  /** It is painted only over these tissues. */
  over: readonly Tissue[];
  /** Whether what it covers keeps its label, as a chamber does under its trabeculae. */
  keepsLabel?: boolean;
  /** The width of its edge, where that is wider than a voxel. */
  edgeMm?: number;
}

const LEFT_HEART: Tissue[] = ['leftAtrium', 'leftVentricle', 'aorta'];
const RIGHT_HEART: Tissue[] = ['venaCava', 'rightAtrium', 'rightVentricle'];
/** A sheet is a row of rods of this radius. */
const LEAFLET_MM = 0.2;
const LUNG_TREES_PER_HILUM = 7;
const SMALL_LUNG_TREES = 60;

/** A sleeve round an artery, which spares the aorta that the artery leaves. */
export function sleeve(tissue: Tissue, tube: Tube): Detail {
  return { tissue, over: TISSUES.filter((other) => other !== 'aorta' && other !== 'aorticWall'), ...tube };
}

function inside(over: Tissue[], tissue: Tissue, points: PatientPoint[], radii: number[], edgeMm?: number): Detail {
  return { tissue, over, keepsLabel: true, points, radii, edgeMm };
}

/** Ridges of muscle that stand out from a chamber's wall, and cross it near the apex. */
function trabeculae(
  chambers: Chambers,
  cavity: Tissue & (typeof HEART_LAYERS)[number],
  axis: PatientPoint[],
  count: number,
  random: Random,
): Detail[] {
  const { between } = random;
  const layer = HEART_LAYERS.indexOf(cavity);
  const wallFrom = (start: PatientPoint, outwards: Vec3): PatientPoint => {
    let point = start;
    for (let step = 0; step < 30 && chambers.distances(point)[layer] < -1; step++) point = moved(point, outwards, 1.3);
    return moved(point, outwards, -between(0, 5));
  };
  return range(count).map(() => {
    const [along, angle, radiusMm] = [Math.sqrt(random.uniform()), between(0, 2 * Math.PI), between(0.6, 1.6)];
    const ends = [0, 1].map((end) =>
      wallFrom(
        lerp(axis[0], axis[1], along + end * between(0.08, 0.3)),
        spoke(CARDIAC_AXES[1], CARDIAC_AXES[2], angle + end * between(-0.6, 0.6)),
      ),
    );
    return inside([cavity], 'myocardium', ends, [radiusMm, radiusMm]);
  });
}

function valves({ rootCentre, isSystole }: Chambers): Detail[] {
  const leaflet = (points: PatientPoint[]): Detail =>
    inside(
      LEFT_HEART,
      'wall',
      points,
      points.map(() => LEAFLET_MM),
    );
  const commissures = SINUS_DIRECTIONS.flatMap((sinus) =>
    range(-9, 3, 0.8).map((height) => {
      const centre = moved(rootCentre, [-0.35, -0.1, 1], height);
      return leaflet([centre, moved(centre, sinus, -2.2)]);
    }),
  );
  const mitral = range(0, 2 * Math.PI, 0.06).map((angle) => {
    const [c, s] = [Math.cos(angle), Math.sin(angle)];
    const tip = isSystole ? cardiac(4, -4 + c, -2 + 10 * s) : cardiac(11 + 4 * c, -3 + 6 * c, -2 + 11 * s);
    return leaflet([cardiac(-4, -3 + 18 * c, -2 + 18 * s), tip]);
  });
  return [...commissures, ...mitral];
}

/** What lies within the chambers, in the model's frame. */
export function heartDetails(chambers: Chambers, hasWires: boolean, random: Random): Detail[] {
  const papillary = [65, 160].flatMap((degrees) =>
    [-9, 9].map((spread) => {
      const tip = onVentricle(random.between(24, 34), degrees + spread, chambers.isSystole ? -22 : -18);
      return inside(['leftVentricle'], 'myocardium', [tip, onVentricle(58, degrees - spread, -11)], [2.2, 5]);
    }),
  );
  const cava = [patientPoint(-54, -9, 110), patientPoint(-53, -7, 32)];
  const stream = [...cava, patientPoint(random.between(-60, -45), random.between(-8, 4), random.between(0, 15))];
  const lead = eased(
    evenlySpaced([...cava, patientPoint(-52, -18, -8), cardiac(5, 42, -14), cardiac(52, 34, -14)], 5),
    4,
  );
  return [
    inside(RIGHT_HEART, 'inflow', stream, [9, 8, 1], 6),
    inside(RIGHT_HEART, 'liver', [patientPoint(-54, 24, -90), patientPoint(-50, 10, -30)], [20, 8], 16),
    ...trabeculae(chambers, 'leftVentricle', [cardiac(20, 0, 0), cardiac(62, 0, 0)], 190, random),
    ...trabeculae(chambers, 'rightVentricle', [cardiac(14, 46, -10), cardiac(46, 40, -8)], 130, random),
    ...trabeculae(chambers, 'rightAtrium', [patientPoint(-52, -28, 12), patientPoint(-56, -18, -12)], 40, random),
    ...papillary,
    ...valves(chambers),
    ...(hasWires
      ? [
          inside(
            RIGHT_HEART,
            'metal',
            lead,
            lead.map(() => 0.6),
          ),
        ]
      : []),
  ];
}

/** The lungs' vessels, the internal thoracic arteries and any sternal wires, in patient space. */
export function chestDetails(
  { midlineX, frontY, ribZ }: Chest,
  hila: PatientPoint[],
  inLung: (point: PatientPoint) => boolean,
  hasWires: boolean,
  random: Random,
): Detail[] {
  const { between, normal } = random;
  const centre = patientPoint(midlineX, 0, 25);
  const away = (from: PatientPoint, spread: number): Vec3 => {
    const outwards = normalized(subtract(from, centre));
    return normalized(perAxis((axis) => outwards[axis] + spread * normal() - (axis === 2 ? 0.45 : 0)));
  };
  const large = hila.flatMap((hilum) =>
    range(LUNG_TREES_PER_HILUM).flatMap(() => lungTree(hilum, away(hilum, 0.7), between(2, 4), inLung, random)),
  );
  const small = range(SMALL_LUNG_TREES).flatMap((n) => {
    const start = patientPoint(midlineX + (n % 2 ? 1 : -1) * between(35, 100), between(-55, 75), between(-45, 65));
    return lungTree(start, away(start, 0.5), between(0.9, 2.2), inLung, random);
  });
  const thoracic = [-1, 1].map((side): Detail => {
    const points = range(-80, 90, 8).map((z) => patientPoint(midlineX + side * 25 + Math.sin(z / 11), frontY + 1.5, z));
    return { tissue: 'chestArtery', over: TISSUES, ...tapering(points, [0.9, 1.4]) };
  });
  const wires = (hasWires ? range(ribZ - 45, 70, 22) : []).map((z): Detail => {
    const loop = range(13).map((n) => (n * Math.PI) / 6);
    const points = loop.map((a) =>
      patientPoint(midlineX + 14 * Math.cos(a), frontY - 8 + 7 * Math.sin(a), z + Math.cos(a)),
    );
    return { tissue: 'metal', over: TISSUES, keepsLabel: true, ...tapering(points, [0.45, 0.45]) };
  });
  const over: Tissue[] = ['lung', 'mediastinalFat', 'wall'];
  return [
    ...[...large, ...small].map((tube): Detail => ({ ...tube, tissue: 'lungVessel', over })),
    ...thoracic,
    ...wires,
  ];
}
