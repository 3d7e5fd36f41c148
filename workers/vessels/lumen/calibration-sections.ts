import { sort } from 'd3-array';
import { fan, spokes } from '../../../core/geometry/directions';
import { toPatient } from '../../../core/geometry/grid';
import { distance, dot, indexPoint, moved, normalized, perAxis, perpendiculars } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import type { Sampler } from '../../../core/image/sampler';
import type { Volume } from '../../../core/image/volume';
import { mean, median } from '../../../core/statistics';
import { stridesOf, voxelLattice } from './voxel-lattice';

/** A place in a straight, well-filled vessel that lies free in its tissue. */
export interface TubePlace {
  centre: PatientPoint;
  tangent: Vec3;
  /** Its contrast a millimetre from the axis. The wider and brighter a vessel, the better its edge shows the blur. */
  merit: number;
}

const LATTICE_MM = 1.5;
/** A vessel of a few millimetres has ended, blur and all, this far from its axis. */
const CLEAR_MM = 3.6;
const BLOOD_HU = { least: 170, most: 1000 };
const LUNG_HU = -300;
/** Bone and cartilage lie in tissue that is brighter than this. */
const BRIGHTEST_TISSUE_HU = 130;
const AXES = fan(24, [0, 0, 1], Math.PI / 2);
const RINGS = new Map(AXES.map((axis) => [axis, spokes(8, perpendiculars(axis))]));
const APART_MM = 2;

/** Whether a voxel is on a crest, and has darker tissue but no lung on most sides. Steps are offsets to six voxels. */
function isSpot(voxels: Volume['voxels'], at: number, nearSteps: number[], farSteps: number[]): boolean {
  let bright = 0;
  let higher = 0;
  for (let side = 0; side < 6; side++) {
    const beyond = voxels[at + farSteps[side]];
    if (beyond >= BRIGHTEST_TISSUE_HU) bright++;
    if (voxels[at + nearSteps[side]] >= voxels[at]) higher++;
    if (beyond < LUNG_HU || bright > 2 || higher > 2) return false;
  }
  return true;
}

/** The one of `AXES` along which a voxel's brightness carries on best to both sides. Steps are the offsets along them. */
function axisAt(voxels: Volume['voxels'], at: number, steps: number[]): Vec3 | undefined {
  let axis: Vec3 | undefined;
  let alongHu = 0.4 * voxels[at];
  for (let n = 0; n < steps.length; n++) {
    if (!(voxels[at + steps[n]] > alongHu && voxels[at - steps[n]] > alongHu)) continue;
    axis = AXES[n];
    alongHu = Math.min(voxels[at + steps[n]], voxels[at - steps[n]]);
  }
  return axis;
}

/** A point that is as bright as blood, and may lie in a thin vessel that runs roughly along `axis`. */
interface Spot {
  place: PatientPoint;
  axis: Vec3;
}

function brightSpots({ grid, voxels }: Volume): Spot[] {
  const [width, height] = grid.size;
  const [is, js, ks] = voxelLattice(grid, LATTICE_MM, CLEAR_MM);
  const [nearSteps, farSteps] = [stridesOf(grid, LATTICE_MM), stridesOf(grid, CLEAR_MM)].map(([i, j, k]) =>
    [i, j * width, k * width * height].flatMap((step) => [step, -step]),
  );
  const axisSteps = AXES.map((axis) =>
    dot(
      perAxis((n) => Math.round((CLEAR_MM * dot(axis, grid.axes[n])) / grid.spacing[n])),
      [1, width, width * height],
    ),
  );
  const spots: Spot[] = [];
  const searchRow = (j: number, k: number): void => {
    for (let n = 0, row = width * (j + height * k); n < is.length; n++) {
      const value = voxels[row + is[n]];
      if (value < BLOOD_HU.least || value > BLOOD_HU.most || !isSpot(voxels, row + is[n], nearSteps, farSteps))
        continue;
      const axis = axisAt(voxels, row + is[n], axisSteps);
      if (axis) spots.push({ place: toPatient(grid, indexPoint(is[n], j, k)), axis });
    }
  };
  for (const k of ks) for (const j of js) searchRow(j, k);
  return spots;
}

function tubeAt(sample: Sampler, { place: spot, axis: rough }: Spot): TubePlace | undefined {
  const at = (from: Vec3, direction: Vec3, mm: number): number =>
    sample(from[0] + mm * direction[0], from[1] + mm * direction[1], from[2] + mm * direction[2]);
  const valueAt = (place: Vec3): number => sample(place[0], place[1], place[2]);
  const centreHu = valueAt(spot);
  const ring = RINGS.get(rough) ?? [];
  const around = ring.map((out) => at(spot, out, CLEAR_MM));
  const tissueHu = median(around);
  const contrastHu = centreHu - tissueHu;
  if (!around.every((hu) => hu > LUNG_HU && hu < tissueHu + 0.5 * contrastHu)) return undefined;
  // The axis runs through the centroids of three cross-sections.
  const [before, centre, after] = [-2.5, 0, 2.5].map((mm) => {
    let middle = moved(spot, rough, mm);
    for (let round = 0; round < 3; round++) {
      const from = middle;
      for (const out of ring) middle = moved(middle, out, (0.18 * (at(from, out, 1.4) - tissueHu)) / contrastHu);
    }
    return middle;
  });
  const tangent = normalized(moved(after, before, -1));
  const levels = [before, centre, after].map((place) => valueAt(place) - tissueHu);
  const isEven = Math.min(...levels) > 0.8 * Math.max(...levels) && dot(tangent, rough) > 0.8;
  return isEven ? { centre, tangent, merit: mean(ring.map((out) => at(centre, out, 1))) - tissueHu } : undefined;
}

/** The scan's `count` plainest vessel cross-sections. They owe nothing to any tree. */
export function calibrationPlaces(
  volume: Volume,
  sample: Sampler,
  count: number,
  isInTerritory: (place: PatientPoint) => boolean,
): TubePlace[] {
  const tubes = brightSpots(volume)
    .filter(({ place }) => isInTerritory(place))
    .flatMap((spot) => tubeAt(sample, spot) ?? []);
  const chosen: TubePlace[] = [];
  for (const tube of sort(tubes, ({ merit }) => -merit)) {
    if (chosen.length < count && chosen.every(({ centre }) => distance(centre, tube.centre) > APART_MM))
      chosen.push(tube);
  }
  return chosen;
}
