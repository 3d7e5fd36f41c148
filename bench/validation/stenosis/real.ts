/** The figures on the real hearts: what is found in them, and what is found of stenoses planted in them. */
import { basename } from 'node:path';
import { least } from 'd3-array';
import { readOf } from '../../../core/cardiac/read';
import { NO_REVIEW } from '../../../core/cardiac/review';
import { distance } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import { seededRandom } from '../../../core/random';
import { mean } from '../../../core/statistics';
import { BLOOD } from '../../../native-assets/kernels/section/unknowns';
import { leftOut } from './folds';
import { ALL_ALONG, IN_CALCIUM, planted, sitesIn } from './plant';
import type { Site, Spacing } from './plant';
import { described, gradingsOf, proximalAssessed, read, shareOf, summaryOf } from './scores';
import type { Grading } from './scores';
import { CHANGES, movesBetween } from './steadiness';
import { CHESTS } from './subjects';
import type { Subject } from './subjects';

/** Steadiness costs four more analyses a heart, so it is tried on these, after planting. */
const STEADINESS_HEARTS = ['1001', '1007', '1015'];
/** The grader was fitted on other stenoses, which other code planted. */
const PLANTINGS: [seed: number, Spacing][] = [
  [5201, ALL_ALONG],
  [5301, ALL_ALONG],
  [5401, IN_CALCIUM],
  [5501, IN_CALCIUM],
];

/** Each scan is read by the one pair of networks that has not seen its patient. Nothing is planted in the chests. */
export async function validateRealHearts(
  folders: string[],
  subjectOf: (folder: string) => Promise<Subject>,
): Promise<void> {
  const assessed: boolean[] = [];
  const [gradings, inCalcium]: Grading<Site>[][] = [[], []];
  const moves = new Map(Object.keys(CHANGES).map((change) => [change, [] as number[]]));
  const suggestions: number[] = [];
  for (const folder of folders) {
    const [name, usual] = [basename(folder), await subjectOf(folder)];
    const subject = leftOut(usual, folder);
    const { analysis, cache } = read(subject);
    const { lesions, suspicious, plaques } = analysis;
    console.log(name, `${suspicious.length} suspicious, ${plaques.length} plaques`, lesions.map(described));
    // Two of the product's three networks were fitted on this heart.
    const byAll = read({ ...usual, cache: { ...cache, readings: new Map() } }).analysis;
    console.log(name, 'with all networks', byAll.lesions.map(described));
    if (CHESTS.includes(name)) continue;
    assessed.push(...proximalAssessed(analysis));
    suggestions.push(readOf(subject.tree, analysis, NO_REVIEW).findings.length);

    const bloods = [...cache.lumens.values()].flatMap(({ centreline, fits }) =>
      fits.map(({ unknowns }, n) => ({ centre: centreline.points[n], bloodHu: unknowns[BLOOD] })),
    );
    const bloodAt = (place: PatientPoint): number =>
      least(bloods, ({ centre }) => distance(centre, place))?.bloodHu ?? NaN;
    for (const [seed, spacing] of PLANTINGS) {
      const random = seededRandom(seed + Number(name));
      const sites = sitesIn(analysis, spacing, bloodAt, random);
      if (sites.length === 0) continue;
      const diseased = { ...subject, volume: planted(subject.volume, sites, analysis.blurMm, random) };
      const after = read(diseased).analysis;
      (spacing === IN_CALCIUM ? inCalcium : gradings).push(...gradingsOf(sites, after));
      if (seed !== PLANTINGS[0][0] || !STEADINESS_HEARTS.includes(name)) continue;
      for (const [change, changed] of Object.entries(CHANGES))
        moves.get(change)?.push(...movesBetween(after, read(changed(diseased)).analysis));
    }
  }
  console.log('Suggestions for the reader', suggestions);
  console.log('First 50 mm of the main arteries assessed, %:', (100 * mean(assessed.map(Number))).toFixed(1));
  console.log('Planted', summaryOf(gradings));
  console.log('Planted where assessed', summaryOf(gradings.filter(({ truth }) => truth.wasAssessed)));
  console.log('Planted in calcium', summaryOf([...inCalcium, ...gradings.filter(({ truth }) => truth.isCalcified)]));
  console.log('Planted beyond 50 mm', summaryOf(gradings.filter(({ truth }) => truth.arcMm > 50)));
  for (const [change, points] of moves) {
    const kept = points.filter((move) => move >= 0);
    console.log(change, {
      'Within 5 points': shareOf(kept, (move) => move <= 5),
      Most: Math.max(...kept).toFixed(1),
      'Came or went': points.length - kept.length,
    });
  }
}
