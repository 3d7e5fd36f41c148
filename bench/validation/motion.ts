/**
 * `npx tsx bench/validation/motion.ts [first seed] [count] [twins]` prints the phantom figures of "Motion" in
 * docs/validation.md. The first `twins` hearts that move are scanned again with no travel. A heart is read from
 * `$OSTIUM_COHORT/test-SEED` if `ostium phantom` has written it there, and is otherwise simulated.
 */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { indexOfOffset, toPatient } from '../../core/geometry/grid';
import type { Volume } from '../../core/image/volume';
import { toScanned } from '../../core/vessels/joins';
import type { MotionSummary } from '../../core/vessels/motion';
import { pool } from '../../test/support/context';
import { correctMotion } from '../../workers/cardiac/motion/correct-motion';
import { openScan } from '../../workers/io/scans/open';
import { readTree } from '../../workers/io/trees/read-tree';
import { heldOutOptions } from './held-out';
import { cohortHeart } from '../../workers/phantoms/cohort/cohort-heart';
import type { CohortHeart } from '../../workers/phantoms/cohort/cohort-heart';
import type { PhantomOptions } from '../../workers/phantoms/phantom';
import { inlineExecutor } from '../../workers/runtime/inline-executor';
import { quietContext } from '../../workers/runtime/job';
import { isBack, measureSections, movingSections } from './motion/sections';
import type { TrueSection } from './motion/sections';
import { gradeRca } from './motion/stenoses';

type Heart = Pick<CohortHeart, 'volume' | 'tree' | 'facts'>;

const context = quietContext(inlineExecutor(pool));
const totals = new Map<string, [part: number, whole: number]>();

function tally(name: string, outcomes: boolean[]): void {
  const [part, whole] = totals.get(name) ?? [0, 0];
  totals.set(name, [part + outcomes.filter(Boolean).length, whole + outcomes.length]);
}

async function heartOf(options: PhantomOptions): Promise<Heart> {
  const folder = join(process.env.OSTIUM_COHORT ?? '', `test-${options.seed}`);
  if (!process.env.OSTIUM_COHORT || !existsSync(folder)) return cohortHeart(options, context);
  return {
    volume: (await openScan(join(folder, 'dicom'), undefined, context)).volume,
    tree: await readTree(join(folder, 'truth-tree.json'), console.warn),
    facts: JSON.parse(readFileSync(join(folder, 'truth.json'), 'utf8')) as Heart['facts'],
  };
}

function tallyBoundaries({ volume, facts }: Heart, { boundariesMm }: MotionSummary): void {
  const isAmong = (places: number[]) => (zMm: number) =>
    places.some((other) => Math.abs(other - zMm) < 1.01 * volume.grid.spacing[2]);
  tally('Boundaries found', facts.boundariesMm.map(isAmong(boundariesMm)));
  tally('Found boundaries that are true', boundariesMm.map(isAmong(facts.boundariesMm)));
}

function tallyTrue(state: string, volume: Volume, sections: TrueSection[]): void {
  const measured = measureSections(volume, sections);
  tally(
    `Sections at the blood's value and true diameter, ${state}`,
    sections.map(({ bloodHu, diameterMm }, n) => isBack(measured[n], { lumenHu: bloodHu, diameterMm })),
  );
}

async function tallyStenoses(heart: Heart): Promise<string> {
  const { stenoses, falseLesions } = await gradeRca(heart.volume, heart, context);
  tally(
    'Stenoses within 10 points',
    stenoses.map(({ truth, grade = 0 }) => Math.abs(grade - truth) <= 10),
  );
  tally(
    'Stenoses neither listed nor flagged',
    stenoses.map(({ grade, isFlagged }) => grade === undefined && !isFlagged),
  );
  tally('RCAs with a false lesion of 50% or more', [falseLesions.length > 0]);
  return JSON.stringify({ stenoses, falseLesions });
}

/** The same heart, slabs and noise, with nothing moving while the gantry turns. */
async function tallyTwin(
  options: PhantomOptions,
  states: Record<string, Volume>,
  sections: TrueSection[],
): Promise<void> {
  const { volume: still } = await cohortHeart({ ...options, travelMm: 0 }, context);
  const { volume, summary } = await correctMotion(still, context);
  const back = toScanned(summary.joins);
  const isJoined = (offset: number): boolean => {
    const point = toPatient(still.grid, indexOfOffset(still.grid, offset));
    return back(point) !== point;
  };
  tally('Still hearts unchanged, apart from joins', [
    still.voxels.every((value, offset) => value === volume.voxels[offset] || isJoined(offset)),
  ]);
  const kind = options.clipped ? 'clipped' : 'whole values';
  tallyTrue(`no travel, ${kind}`, still, sections);
  const wanted = measureSections(still, sections);
  for (const [state, each] of Object.entries(states)) {
    const outcomes = measureSections(each, sections).map((measured, n) => isBack(measured, wanted[n]));
    tally(`Sections as in the scan with no travel, ${state}, ${kind}`, outcomes);
  }
}

const [firstSeed = 6001, count = 34, twins = count] = process.argv.slice(2).map(Number);
for (let seed = firstSeed, twinsLeft = twins; seed < firstSeed + count; seed++) {
  const options = heldOutOptions(seed);
  const heart = await heartOf(options);
  const { volume, summary } = await correctMotion(heart.volume, context);
  const [sections, states] = [movingSections(heart), { 'as scanned': heart.volume, corrected: volume }];
  tallyBoundaries(heart, summary);
  for (const [state, each] of Object.entries(states))
    tallyTrue(`${state}, ${options.clipped ? 'clipped' : 'whole values'}`, each, sections);
  if (sections.length === 0) continue;
  console.error(`${seed}: ${summary.corrected.length} stretches, ${await tallyStenoses(heart)}`);
  if (twinsLeft-- > 0) await tallyTwin(options, states, sections);
  // The threads hold on to each heart's shared memory.
  await pool.renewThreads();
}
for (const [name, [part, whole]] of totals)
  console.log(`| ${name} | ${part} of ${whole} | ${Math.round((100 * part) / whole)}% |`);
process.exit();
