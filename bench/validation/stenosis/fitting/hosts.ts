/** Makes many patients of one scan: each has other plaques, other motion and another tree. */
import { mean, range } from 'd3-array';
import { boxAround, indexBoxOf, subGrid } from '../../../../core/geometry/box';
import { arcLengths } from '../../../../core/geometry/polyline';
import { distance, moved, patientPoint, perAxis, scaled } from '../../../../core/geometry/vec3';
import type { PatientPoint } from '../../../../core/geometry/vec3';
import { cropped, forEachRow } from '../../../../core/image/volume';
import type { Volume } from '../../../../core/image/volume';
import type { Random } from '../../../../core/random';
import { clamp, median } from '../../../../core/statistics';
import { childrenOf } from '../../../../core/vessels/branches';
import type { BranchList } from '../../../../core/vessels/branches';
import { asBranches } from '../../../../core/vessels/tree';
import { BLOOD } from '../../../../native-assets/kernels/section/unknowns';
import { UNPLACED_HEART } from '../../../../workers/cardiac/anatomy/heart';
import { acquisitionOf } from '../../../../workers/cardiac/stenosis/acquisition';
import type { CohortLesion } from '../../../../workers/phantoms/cohort/truth';
import { bell } from '../../../../workers/phantoms/heart/courses';
import { calibrated, usualPsfOf } from '../../../../workers/vessels/lumen/calibrate';
import type { Course } from '../../../../workers/vessels/lumen/course';
import { lossOf } from '../../../../workers/vessels/lumen/lesions';
import { valueIn } from '../../../../workers/vessels/lumen/patch';
import { SOFT_TISSUE_HU } from '../../../../workers/vessels/lumen/priors';
import type { Calibration, Slabs } from '../../../../workers/vessels/lumen/psf';
import { STEP_MM } from '../../../../workers/vessels/lumen/resampled-centreline';
import { occlude } from '../../occlusions';
import type { Subject } from '../subjects';
import { blankOf, blurred, draw } from './canvas';
import { randomDisease } from './disease';
import type { Disease } from './disease';
import { coursesOf, examplesOf } from './examples';
import type { Example, Known, Unknown } from './examples';
import { shake } from './shake';

const LEAST_DIAMETER_MM = 1.6;
/** What lies at the floor of a clipped scan is fat, a little under it. */
const UNDER_FLOOR_HU = 35;
/** A plug's round ends reach this far beyond its line. */
const STUMP_SECTIONS = 4;
const SHAKEN_EVERY_MM = 55;

function knownOf(lesion: CohortLesion): Known {
  const { position, lengthMm, diameterStenosis, nonCalcifiedMm3, healthyWallMm3, calcifiedMm3, kind } = lesion;
  const reach = Math.floor(lengthMm / 2 / STEP_MM);
  const truths = range(-reach, reach + 1).map((n) => {
    const bulk = bell(n * STEP_MM, lengthMm / 2);
    const depth = Math.min(1, (diameterStenosis < 100 ? 1 : 2) * bulk);
    return {
      loss: (depth * diameterStenosis) / 100,
      depth,
      bulk,
      softMm2: Math.max(0, healthyWallMm3 + 2 * bulk * (nonCalcifiedMm3 - healthyWallMm3)) / lengthMm,
      calciumMm2: (2 * bulk * calcifiedMm3) / lengthMm,
      hasCalcium: Number(calcifiedMm3 > 0),
      remodelling: 1 + (lesion.remodellingIndex - 1) * bulk,
      isStent: Number(kind === 'stent'),
    };
  });
  return { position, truths, isPlanted: false };
}

/** The planter's idea of the artery is a little off, as anyone's would be, so that no exact trace of it can be learnt. */
function plant(
  volume: Volume,
  { psf, lumen, sections }: Course,
  own: number[],
  disease: Disease,
  random: Random,
): Known {
  const { between, normal } = random;
  const middle = own[own.length >> 1];
  const floorHu = volume.provenance?.clippedBelow ?? -Infinity;
  const outMm = sections[middle].referenceMm / 2 + 1.4;
  const besideHu = median(
    own.map((n) => valueIn(psf, sections[n], outMm * Math.cos(disease.angle), outMm * Math.sin(disease.angle)) || 0),
  );
  const bedHu = besideHu < floorHu + 10 ? floorHu - UNDER_FLOOR_HU : clamp(besideHu, -100, 130);
  const [width, blur] = [0.06, 0.14].map((deviation) => Math.exp(deviation * normal()));
  const box = indexBoxOf(
    volume.grid,
    boxAround(
      own.map((n) => sections[n].centre),
      outMm + 2.2,
    ),
  );
  const canvas = blankOf(subGrid(volume.grid, box));
  const thickMm = lumen.centreline.stepMm;
  const truths = own.map((n) => {
    // The contrast that is taken out must still be the lumen's, or the grade would not be the one asked for.
    const bloodHu = SOFT_TISSUE_HU + (lumen.fits[n].unknowns[BLOOD] - SOFT_TISSUE_HU) / width ** 2;
    const radiusMm = (width * sections[n].diameterMm) / 2;
    const slice = { ...sections[n], radiusMm, wallMm: 0.3, bloodHu, thickMm, bedAt: () => bedHu };
    draw(canvas, slice, -1);
    return draw(canvas, slice, 1, disease, (n - middle) * STEP_MM);
  });
  const { inPlane, acrossSlices } = psf.blurMm;
  const boost = Math.max(0, between(-0.5, 0.5));
  const { voxels } = blurred(canvas, { inPlane: blur * inPlane, acrossSlices: blur * acrossSlices, boost });
  forEachRow(volume.grid, box, (to, from, length) => {
    for (let n = 0; n < length; n++) {
      const old = volume.voxels[to + n];
      volume.voxels[to + n] = Math.max(
        floorHu,
        Math.round(voxels[from + n] + old - (old > floorHu ? 0 : UNDER_FLOOR_HU)),
      );
    }
  });
  return { position: sections[middle].centre, truths, isPlanted: true };
}

/** An occlusion by other code than `plant`, so that neither's look is learnt. Its plaque is not known. */
function plug(volume: Volume, { sections }: Course, own: number[], random: Random): Known {
  const inner = own.slice(STUMP_SECTIONS, -STUMP_SECTIONS).map((n) => sections[n]);
  occlude(
    volume,
    { points: inner.map(({ centre }) => centre), radii: inner.map(({ diameterMm }) => diameterMm / 2) },
    random,
  );
  const truth = {
    loss: 1,
    depth: 1,
    bulk: 1,
    softMm2: NaN,
    calciumMm2: 0,
    hasCalcium: 0,
    remodelling: NaN,
    isStent: 0,
  };
  return { position: inner[inner.length >> 1].centre, truths: own.map(() => truth), isPlanted: true };
}

function plantAlong(volume: Volume, course: Course, known: Known[], random: Random): void {
  const { sections, lumen } = course;
  for (let from = lumen.centreline.insideParent + Math.floor(random.between(-6, 30)); from < sections.length;) {
    const disease = randomDisease(sections[Math.max(0, from)].referenceMm / 2, random);
    const reach = Math.floor(disease.lengthMm / 2 / STEP_MM);
    const own = range(from, from + 2 * reach + 1);
    const middle = sections.at(from + reach);
    const isFree =
      middle &&
      from >= lumen.centreline.insideParent &&
      from + 2 * reach + (course.goesOn ? 0 : 8) < sections.length &&
      Math.min(middle.diameterMm, middle.referenceMm) > LEAST_DIAMETER_MM &&
      Math.abs(mean(own, (n) => lossOf(sections[n])) ?? 0) < 0.18 &&
      Math.abs(lossOf(middle)) < 0.22 &&
      known.every(
        ({ position, truths }) => distance(position, middle.centre) > (STEP_MM * (truths.length + own.length)) / 2 + 1,
      );
    const isPlug = disease.loss === 1 && random.uniform() < 0.4;
    if (isFree) known.push(isPlug ? plug(volume, course, own, random) : plant(volume, course, own, disease, random));
    from += Math.floor(isFree ? own.length + random.between(4, 50) : random.between(2, 10));
  }
}

/** Another tracker's tree: a little off, with a few detours, and with some branches short or missing. */
function varied(tree: BranchList, { between, uniform, normal }: Random): BranchList {
  const offset = perAxis(() => 0.3 * normal());
  const branches = tree.branches.flatMap((branch) => {
    const isLeaf = childrenOf(tree, branch.id).length === 0;
    if (isLeaf && branch.parent !== null && uniform() < 0.12) return [];
    const arcs = arcLengths(branch.points);
    const count = isLeaf && uniform() < 0.15 ? Math.ceil(arcs.length * between(0.5, 1)) + 1 : arcs.length;
    const [detourMm, halfMm, detour] = [between(10, 400), between(3, 8), perAxis(() => 1.8 * normal())];
    const points = branch.points.map((point, n) =>
      moved(moved(point, offset), detour, bell(arcs[n] - detourMm, halfMm)),
    );
    return [{ ...branch, points: points.slice(0, count), radii: branch.radii.slice(0, count) }];
  });
  return { ...tree, branches };
}

/** The tree without the thin ends and twigs in which nothing is graded, since they would only cost time. */
function pruned(tree: BranchList, courses: Course[]): BranchList {
  const wide = courses.flatMap(({ sections }) => sections.filter(({ referenceMm }) => referenceMm > 1.45));
  const branches = tree.branches.flatMap((branch) => {
    if (childrenOf(tree, branch.id).length > 0) return [branch];
    const arcs = arcLengths(branch.points);
    const last = branch.points.findLastIndex((point) => wide.some(({ centre }) => distance(centre, point) < 1.5));
    const count = arcs.filter((mm) => mm < (arcs[last] ?? 0) + 12).length;
    return [{ ...branch, points: branch.points.slice(0, count), radii: branch.radii.slice(0, count) }];
  });
  return { ...tree, branches };
}

/** A scan, cut down to its tree, with all that the lumen's fit takes from the whole. */
export interface Host {
  scan: Volume;
  tree: BranchList;
  slabs: Slabs;
  calibration: Calibration;
  narrowings: Unknown['narrowings'];
}

export function hostOf(
  { volume, survey = UNPLACED_HEART, motion, ...subject }: Subject,
  narrowings: PatientPoint[] = [],
): Host {
  const tree = asBranches(subject.tree);
  const { slabs, isInTerritory } = acquisitionOf(volume, survey, motion);
  const calibration = calibrated(volume, usualPsfOf(volume, slabs), isInTerritory);
  const points = tree.branches.flatMap((branch) => branch.points);
  const scan = points.length > 0 ? cropped(volume, indexBoxOf(volume.grid, boxAround(points, 14))) : volume;
  return { scan, tree, slabs, calibration, narrowings };
}

/** Real artefacts are few, so each is also shown in a larger or smaller artery. */
export function magnified({ scan, tree, slabs, calibration, narrowings }: Host, times: number): Host {
  const placed = (point: PatientPoint): PatientPoint => patientPoint(...scaled(point, times));
  const grid = { ...scan.grid, origin: placed(scan.grid.origin), spacing: scaled(scan.grid.spacing, times) };
  const branches = tree.branches.map((branch) => ({
    ...branch,
    points: branch.points.map(placed),
    radii: branch.radii.map((mm) => times * mm),
  }));
  const { inPlane, acrossSlices } = calibration.blurMm;
  return {
    scan: { ...scan, grid },
    tree: { ...tree, branches },
    slabs: { ...slabs, boundariesMm: slabs.boundariesMm.map((mm) => times * mm) },
    calibration: { ...calibration, blurMm: { inPlane: times * inPlane, acrossSlices: times * acrossSlices } },
    narrowings: narrowings.map(placed),
  };
}

/** The first round is the scan as it is. A real heart has no `lesions` that are known. */
export function hostExamples(
  { scan, tree, slabs, calibration, narrowings }: Host,
  lesions: CohortLesion[] | undefined,
  rounds: number,
  random: Random,
): Example[][] {
  if (tree.branches.length === 0) return [];
  const courses = coursesOf(scan, tree, slabs, calibration);
  const native = (lesions ?? []).map(knownOf);
  const calcium = courses.flatMap(({ sections, lumen }) =>
    sections.flatMap(({ centre }, n) => (!lesions && lumen.marks[n] === 'calcified' && n % 3 === 0 ? [centre] : [])),
  );
  const centres = courses.flatMap(({ sections }) =>
    sections.flatMap(({ centre, referenceMm }) => (referenceMm > LEAST_DIAMETER_MM ? [centre] : [])),
  );
  const wide = pruned(tree, courses);
  const volume = { ...scan, voxels: scan.voxels.slice() };
  return range(rounds).map((round) => {
    if (round === 0) return examplesOf(courses, native, { calcium, narrowings });
    volume.voxels.set(scan.voxels);
    const known = [...native];
    for (const course of courses) plantAlong(volume, course, known, random);
    const ownSlabs = { ...slabs, boundariesMm: [...slabs.boundariesMm], contrasts: [...slabs.contrasts] };
    for (let left = round % 3 === 2 ? (centres.length * STEP_MM) / SHAKEN_EVERY_MM : 0; left > 0; left--) {
      const facesMm = shake(volume, centres[Math.floor(random.uniform() * centres.length)], random);
      if (random.uniform() < 0.6) continue;
      for (const mm of facesMm) {
        const slab = ownSlabs.boundariesMm.filter((other) => other < mm).length;
        ownSlabs.boundariesMm.splice(slab, 0, mm);
        ownSlabs.contrasts.splice(slab, 0, ownSlabs.contrasts[slab]);
      }
    }
    const [blur, noise, blood] = [0.05, 0.15, 0.08].map((deviation) => Math.exp(deviation * random.normal()));
    const blurMm = { inPlane: blur * calibration.blurMm.inPlane, acrossSlices: blur * calibration.blurMm.acrossSlices };
    const own = { blurMm, noiseHu: noise * calibration.noiseHu, bloodHu: blood * calibration.bloodHu };
    return examplesOf(coursesOf(volume, varied(wide, random), ownSlabs, own), known, { calcium, narrowings });
  });
}
