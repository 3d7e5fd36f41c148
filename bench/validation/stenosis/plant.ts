/** Plants stenoses in the arteries of a real scan, whose noise, motion and neighbours all stay. */
import { range } from 'd3-array';
import { toIndex } from '../../../core/geometry/grid';
import { distance } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import type { Volume } from '../../../core/image/volume';
import type { Random } from '../../../core/random';
import { mean, near } from '../../../core/statistics';
import type { Section, TreeAnalysis, VesselAnalysis } from '../../../core/vessels/analysis';
import { pointIn } from '../../../workers/vessels/lumen/patch';

export interface Site {
  position: PatientPoint;
  lengthMm: number;
  diameterStenosis: number;
  /** The artery's sections over that length, as measured before planting. */
  sections: Section[];
  bloodHu: number;
  arcMm: number;
  isCalcified: boolean;
  wasAssessed: boolean;
}

const APART_MM = { least: 28, most: 40 };
const LEAST_DIAMETER_MM = 1.8;
const CLEAR_OF_ENDS_MM = 10;
const LUMP_MM = 0.5;

/** Where along an artery to plant, in millimetres. */
export type Spacing = (vessel: VesselAnalysis, random: Random) => number[];

export const ALL_ALONG: Spacing = ({ lengthMm }, { between }) => {
  const arcsMm = [between(CLEAR_OF_ENDS_MM, APART_MM.least)];
  while (arcsMm[0] < lengthMm - CLEAR_OF_ENDS_MM) arcsMm.unshift(arcsMm[0] + between(APART_MM.least, APART_MM.most));
  return arcsMm.slice(1).reverse();
};

export const IN_CALCIUM: Spacing = ({ stretches, lengthMm }, { between }) =>
  stretches
    .filter(({ kind }) => kind === 'calcified')
    .map(({ fromMm, toMm }) => between(fromMm, toMm))
    .filter((mm) => mm > CLEAR_OF_ENDS_MM && mm < lengthMm - CLEAR_OF_ENDS_MM);

/** Places in every artery, assessed or not, but for those that seem narrowed already. */
export function sitesIn(
  { vessels, lesions, suspicious }: TreeAnalysis,
  spacing: Spacing,
  bloodAt: (place: PatientPoint) => number,
  random: Random,
): Site[] {
  const { between } = random;
  const taken = [...lesions, ...suspicious].map(({ position }) => position);
  return vessels.flatMap((vessel) => {
    const { sections, stretches } = vessel;
    const sites: Site[] = [];
    for (const arcMm of spacing(vessel, random)) {
      const [lengthMm, diameterStenosis] = [between(7, 14), between(50, 90)];
      const own = near(
        sections,
        sections.findIndex((section) => section.arcMm >= arcMm),
        Math.round(lengthMm),
      );
      const { centre, referenceMm, diameterMm } = own[own.length >> 1];
      if (Math.min(referenceMm, diameterMm) < LEAST_DIAMETER_MM || taken.some((place) => distance(place, centre) < 12))
        continue;
      taken.push(centre);
      const isCalcified = stretches.some(
        ({ kind, fromMm, toMm }) => kind === 'calcified' && fromMm < arcMm + 2 && toMm > arcMm - 2,
      );
      sites.push({
        position: centre,
        lengthMm,
        diameterStenosis,
        sections: own,
        bloodHu: bloodAt(centre),
        arcMm,
        isCalcified,
        wasAssessed: own.every(({ assessed }) => assessed),
      });
    }
    return sites;
  });
}

/** A copy of `volume` with (plaque − blood) × the blurred ring between the old and the new lumen added at each site. */
export function planted(volume: Volume, sites: Site[], blurMm: TreeAnalysis['blurMm'], { between }: Random): Volume {
  const { grid } = volume;
  const [width, height] = grid.size;
  const sigmas = grid.spacing.map((mm, axis) =>
    Math.sqrt(((axis === 2 ? blurMm.acrossSlices : blurMm.inPlane) / mm) ** 2 + 1 / 12),
  );
  const voxelMm3 = grid.spacing[0] * grid.spacing[1] * grid.spacing[2];
  const changes = new Map<number, number>();
  const addBlurred = (place: PatientPoint, huMm3: number): void => {
    const [is, js, ks] = toIndex(grid, place).map((middle, axis) =>
      range(
        Math.max(0, Math.ceil(middle - 2.8 * sigmas[axis])),
        Math.min(grid.size[axis], middle + 2.8 * sigmas[axis]),
      ).map((n) => [n, Math.exp(-0.5 * ((n - middle) / sigmas[axis]) ** 2) / (Math.sqrt(2 * Math.PI) * sigmas[axis])]),
    );
    for (const [k, byK] of ks)
      for (const [j, byJ] of js)
        for (const [i, byI] of is) {
          const at = i + width * (j + height * k);
          changes.set(at, (changes.get(at) ?? 0) + (huMm3 * byI * byJ * byK) / voxelMm3);
        }
  };
  for (const { sections, diameterStenosis, bloodHu } of sites) {
    const [plaqueHu, eccentricity, angle] = [between(30, 90), between(0, 0.8), between(0, 2 * Math.PI)];
    const leastMm = ((1 - diameterStenosis / 100) * mean(sections.map(({ diameterMm }) => diameterMm))) / 2;
    const stepMm = sections[1].arcMm - sections[0].arcMm;
    sections.forEach((section, n) => {
      const oldMm = section.diameterMm / 2;
      const newMm = oldMm + Math.sin((Math.PI * n) / (sections.length - 1)) ** 2 * Math.min(0, leastMm - oldMm);
      const [dx, dy] = [Math.cos(angle), Math.sin(angle)].map((part) => part * eccentricity * (oldMm - newMm));
      // Along each spoke from the new lumen's centre, the ring is summed in a few lumps.
      section.contourMm.forEach((_, spoke, { length }) => {
        const turn = (2 * Math.PI * spoke) / length;
        const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
        const outerMm = Math.sqrt(oldMm ** 2 - (dx * sin - dy * cos) ** 2) - dx * cos - dy * sin;
        const lumps = Math.ceil((outerMm - newMm) / LUMP_MM);
        for (let lump = 0; lump < lumps; lump++) {
          const mm = newMm + ((lump + 0.5) * (outerMm - newMm)) / lumps;
          const mm3 = ((2 * Math.PI * mm) / length) * ((outerMm - newMm) / lumps) * stepMm;
          addBlurred(pointIn(section, dx + mm * cos, dy + mm * sin), (plaqueHu - bloodHu) * mm3);
        }
      });
    });
  }
  const voxels = volume.voxels.slice();
  const floorHu = volume.provenance?.clippedBelow ?? -Infinity;
  for (const [at, change] of changes) voxels[at] = Math.round(Math.max(floorHu, voxels[at] + change));
  return { ...volume, voxels };
}
