/**
 * Fits the grader, and writes workers/cardiac/stenosis/grader.json. Build first, and set `OSTIUM_PUBLIC_SCANS`.
 * `npx tsx bench/validation/stenosis/fit.ts [--cache FOLDER] [PHANTOM...]`
 * The phantoms are folders or seeds, and by default the seeds 5001–5034 and 5101–5116. The cache also keeps each batch
 * of lessons, so one that was made with an earlier tracker is taught again beside the new ones.
 */
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { range } from 'd3-array';
import { realHearts } from '../tracking/cases';
import { calibratedGrader, networkWithout, scalesOf } from './fitting/fit-grader';
import { lessonsOf } from './fitting/lessons';
import type { Lesson } from './fitting/lessons';
import type { Training } from './fitting/train';
import { FOLD_COUNT } from './folds';

const BATCHES = 2;
const SEEDS = [...range(5001, 5035), ...range(5101, 5117)].map(String);
const BOTH = { rate: 0.004, decay: 0.2 };
/** Real artefacts are few, so the judge is shown them through much noise, lest it learn them by heart. */
const JUDGE: Training = { ...BOTH, steps: 12_000, verdict: 1, sizes: 0.3, noise: 0.2, offset: 0.25, strangeness: 1 };
const MEASURER: Training = {
  ...BOTH,
  steps: 30_000,
  verdict: 0.05,
  sizes: 1,
  noise: 0.03,
  offset: 0.03,
  strangeness: 0,
};

const { values, positionals } = parseArgs({ options: { cache: { type: 'string' } }, allowPositionals: true });
if (realHearts().length === 0) throw new Error('The grader is fitted on real hearts. Set OSTIUM_PUBLIC_SCANS.');

const lessons: Lesson[] = [];
for (const batch of range(BATCHES))
  lessons.push(...(await lessonsOf(batch, positionals.length > 0 ? positionals : SEEDS, values)));
const scales = scalesOf(lessons);
const pairs = range(FOLD_COUNT).map((fold) => ({
  judge: networkWithout(fold, lessons, scales, JUDGE),
  measurer: networkWithout(fold, lessons, scales, MEASURER),
}));
const grader = calibratedGrader(lessons, { ...scales, pairs });
writeFileSync('workers/cardiac/stenosis/grader.json', `${JSON.stringify(grader)}\n`);
const arteries = lessons.flatMap(({ varied }) => varied);
console.log({
  arteries: arteries.length,
  plaques: arteries.flatMap(({ lesions }) => lesions).length,
  widening: grader.widening,
  hazards: grader.hazards,
});
// The idle threads would keep the process alive.
process.exit();
