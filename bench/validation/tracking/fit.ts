/**
 * `npx tsx bench/validation/tracking/fit.ts FOLDER...` fits the tracker's network and scoring model, from nothing, on
 * the real hearts and on the phantoms that `ostium phantom` wrote to the folders. It writes the product's weights, and
 * those of a fit without each fold of patients for `real.ts`. Motion is left in the phantoms, so that the model sees
 * many smears. Each real heart is shown both as corrected, and as scanned with its main arteries occluded.
 */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Tube } from '../../../core/geometry/polyline';
import type { Volume } from '../../../core/image/volume';
import { seededRandom } from '../../../core/random';
import { surveyOf } from '../../../workers/cardiac/anatomy/survey';
import type { Heart } from '../../../workers/cardiac/anatomy/heart';
import type { ScoringModel } from '../../../workers/cardiac/tracking/scoring-model';
import { occlude, plugIn } from '../occlusions';
import { context, correctedCase, FOLD_WEIGHTS, foldOf, FOLDS, openCase, realHearts } from './cases';
import type { Case } from './cases';
import { phantomSource, realSource } from './cubes';
import { lessonOf, linked } from './examples';
import { modelFitter, sectionFitter } from './fit-model';
import type { KnownVessels } from './known-vessels';
import { isMain } from './landmarks';
import { fitNetwork } from './network-fitter';

/** The network learns from phantoms first. Its pieces through the landmarks are then the real hearts' centrelines. */
const CUBES = { phantoms: 16_000, both: 3000 };

/** The share of the phantoms' main arteries that are occluded, beyond their own few occlusions. */
const OCCLUDED_SHARE = 0.3;
/** No radius is marked in a real heart. */
const USUAL_RADIUS_MM = 1.6;

const random = seededRandom(1);

function occludeMain(volume: Volume, arteries: (Tube & { name: string | null })[], share: number): void {
  for (const artery of arteries) {
    const plug = isMain(artery) && random.uniform() < share && plugIn(artery, random);
    if (plug) occlude(volume, plug, random);
  }
}

const scans: { scan: Case & { known?: KnownVessels }; heart: Heart; fold: number; isAsScanned: boolean }[] = [];
for (const folder of [...realHearts(), ...process.argv.slice(2)]) {
  const scan = await openCase(folder);
  const { heart } = await surveyOf(scan.volume, context);
  if (!heart) throw new Error(`No heart was found in ${folder}.`);
  const fold = scan.truth ? scans.length % FOLDS.length : foldOf(scan.name);
  scans.push({ scan, heart, fold, isAsScanned: true });
  if (scan.truth) occludeMain(scan.volume, scan.truth.tree.branches, OCCLUDED_SHARE);
  else scans.push({ scan: await correctedCase(scan), heart, fold, isAsScanned: false });
}

console.error('Fitting the network');
const phantoms = scans.flatMap(({ scan, heart }) =>
  scan.truth ? [phantomSource(scan.volume, heart, scan.truth)] : [],
);
const first = fitNetwork([phantoms], CUBES.phantoms);
const patients = scans.flatMap(({ scan, heart, fold, isAsScanned }) => {
  if (scan.truth) return [];
  const lesson = lessonOf(scan, heart, fold, first);
  if (isAsScanned) {
    // A scan that needed no correction shares its voxels with its corrected form.
    scan.volume = { ...scan.volume, voxels: scan.volume.voxels.slice() };
    scan.known = lesson.known;
    const arteries = lesson.known.arteries.map((own) => ({ ...own, radii: own.points.map(() => USUAL_RADIUS_MM) }));
    occludeMain(scan.volume, arteries, 1);
  }
  return [{ fold, source: realSource(scan.volume, lesson) }];
});
function networkWithout(leftOut?: number): number[][] {
  const real = patients.flatMap(({ fold, source }) => (fold === leftOut ? [] : [source]));
  return fitNetwork([phantoms, real], CUBES.both, first);
}
const networks = FOLDS.map((_, fold) => networkWithout(fold));

console.error('Fitting the scoring model');
// Each patient's pieces come from a network that has not seen them, as a new patient's will.
const lessons = scans.map(({ scan, heart, fold }) => lessonOf(scan, heart, fold, networks[fold]));
const sectionWithout = sectionFitter(lessons);
const fitWithout = modelFitter(
  lessons.map((lesson) => linked(lesson, sectionWithout([lesson.fold]))),
  sectionWithout,
);
const folds: ScoringModel[] = networks.map((network, fold) => ({ ...fitWithout([fold]), network }));
const product: ScoringModel = { ...fitWithout([]), network: networkWithout() };
mkdirSync(dirname(FOLD_WEIGHTS), { recursive: true });
writeFileSync(FOLD_WEIGHTS, JSON.stringify(folds));
writeFileSync('workers/cardiac/tracking/scoring-weights.json', `${JSON.stringify(product)}\n`);
// The idle threads would keep the process alive.
process.exit();
