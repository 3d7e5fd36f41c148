/** Arteries as the network sees them, with what it should say of each section. */
import { least, range } from 'd3-array';
import { nearestIndex } from '../../../../core/geometry/polyline';
import { distance } from '../../../../core/geometry/vec3';
import type { PatientPoint } from '../../../../core/geometry/vec3';
import type { Volume } from '../../../../core/image/volume';
import type { Branch, BranchList } from '../../../../core/vessels/branches';
import { CORONARY } from '../../../../workers/cardiac/coronary-profile';
import { daughtersOf } from '../../../../workers/cardiac/stenosis/read-arteries';
import { courseOf } from '../../../../workers/vessels/lumen/course';
import type { Course } from '../../../../workers/vessels/lumen/course';
import { featuresOf } from '../../../../workers/vessels/lumen/grading/features';
import { cluesAt } from '../../../../workers/vessels/lumen/grading/legibility';
import type { Clues } from '../../../../workers/vessels/lumen/grading/legibility';
import { fitTree } from '../../../../workers/vessels/lumen/measure-tree';
import { usualPsfOf } from '../../../../workers/vessels/lumen/calibrate';
import type { Calibration, Slabs } from '../../../../workers/vessels/lumen/psf';
import { areaOf } from '../../../../workers/vessels/lumen/sections';
import type { Truth } from './canvas';

/** A plaque or a stent, by its sections. The middle one lies at `position`. */
export interface Known {
  position: PatientPoint;
  truths: Truth[];
  isPlanted: boolean;
}

/** The columns of the targets. Areas are shares of the reference's. */
export const TARGET = { loss: 0, depth: 1, bulk: 2, soft: 3, calcium: 4, hasCalcium: 5, remodelling: 6, isStent: 7 };
export const TARGET_COUNT = Object.keys(TARGET).length;

export interface Example {
  features: Float32Array;
  targets: Float32Array;
  referenceMm: Float32Array;
  lesions: { first: number; at: number; last: number; loss: number; isPlanted: boolean; clues: Clues }[];
}

const ON_LINE_MM = 2.5;

export function coursesOf(volume: Volume, tree: BranchList, slabs: Slabs, calibration: Calibration): Course[] {
  const psf = { ...usualPsfOf(volume, slabs), ...calibration };
  const courses = new Map<Branch, Course>();
  for (const artery of fitTree(psf, tree, CORONARY).measured.toReversed()) {
    const daughtersMm = daughtersOf(artery.branch, courses).map(({ sections }) => sections[0]?.referenceMm ?? 0);
    courses.set(artery.branch, courseOf(psf, artery, daughtersMm));
  }
  return [...courses.values()].filter(({ sections, lumen }) => sections.length > lumen.centreline.insideParent + 4);
}

/** The places in a real heart that teach less. */
export interface Unknown {
  /** Its plaque is not known, but it is taken to narrow nothing. */
  calcium: PatientPoint[];
  /** These may be true stenoses, so they teach nothing. */
  narrowings: PatientPoint[];
}

export function examplesOf(courses: Course[], known: Known[], unknown?: Unknown): Example[] {
  const centres = courses.map(({ sections }) => sections.map(({ centre }) => centre));
  const examples = courses.map((course): Example => {
    const targets = new Float32Array(course.sections.length * TARGET_COUNT);
    const referenceMm = Float32Array.from(course.sections, (section) => section.referenceMm);
    return { features: featuresOf(course), targets, referenceMm, lesions: [] };
  });
  const blank = (places: PatientPoint[], from: number, spared?: number): void =>
    centres.forEach((line, artery) => {
      if (artery === spared || places.length === 0) return;
      const reachMm =
        distance(places[0], least(places, (place) => -distance(place, places[0])) ?? places[0]) + ON_LINE_MM;
      line.forEach((centre, n) => {
        if (distance(centre, places[0]) < reachMm && places.some((place) => distance(place, centre) < ON_LINE_MM))
          examples[artery].targets.fill(NaN, n * TARGET_COUNT + from, (n + 1) * TARGET_COUNT - Number(from > 0));
      });
    });
  for (const { position, truths, isPlanted } of known) {
    const nearest = least(
      centres.map((line, artery) => {
        const { insideParent } = courses[artery].lumen.centreline;
        const middle = insideParent + nearestIndex(line.slice(insideParent), position);
        return { artery, middle, offMm: distance(line[middle], position) };
      }),
      ({ offMm }) => offMm,
    );
    if (!nearest || nearest.offMm > 1.5 * ON_LINE_MM) continue;
    const { artery, middle } = nearest;
    const { targets, referenceMm, lesions } = examples[artery];
    const start = middle - (truths.length >> 1);
    const own = range(Math.max(0, start), Math.min(referenceMm.length, start + truths.length));
    for (const n of own) {
      const { loss, depth, bulk, softMm2, calciumMm2, hasCalcium, remodelling, isStent } = truths[n - start];
      const [soft, calcium] = [softMm2, calciumMm2].map((mm2) => mm2 / areaOf(Math.max(1.5, referenceMm[n])));
      const plaque = isStent && loss === 0 ? [0, 0, 0, 0, NaN] : [bulk, soft, calcium, hasCalcium, remodelling];
      targets.set([loss, depth, ...plaque, isStent], n * TARGET_COUNT);
    }
    // Another branch that starts in the lesion may or may not be narrowed by it.
    blank(
      own.map((n) => centres[artery][n]),
      0,
      artery,
    );
    const loss = Math.max(...own.map((n) => truths[n - start].loss));
    const deepest = own.filter((n) => truths[n - start].loss === loss);
    const at = deepest[deepest.length >> 1];
    lesions.push({
      first: own[0],
      at,
      last: own[own.length - 1],
      loss,
      isPlanted,
      clues: cluesAt(courses[artery], at),
    });
  }
  for (const place of unknown?.calcium ?? []) blank([place], TARGET.bulk);
  for (const place of unknown?.narrowings ?? [])
    blank(
      centres.flat().filter((centre) => distance(centre, place) < 2 * ON_LINE_MM),
      0,
    );
  return examples;
}
