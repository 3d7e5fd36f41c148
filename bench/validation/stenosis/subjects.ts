/** Scans as the product reads them: corrected for motion, and with a tree. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { Volume } from '../../../core/image/volume';
import type { BranchList } from '../../../core/vessels/branches';
import { carriedBranches, toJoined } from '../../../core/vessels/joins';
import { fromBranches } from '../../../core/vessels/tree-building';
import { pool } from '../../../test/support/context';
import { shareSurvey, surveyOf } from '../../../workers/cardiac/anatomy/survey';
import { correctMotion } from '../../../workers/cardiac/motion/correct-motion';
import type { ReadArteriesInput } from '../../../workers/cardiac/stenosis/read-arteries';
import { trackTree } from '../../../workers/cardiac/tracking/track';
import { readTree } from '../../../workers/io/trees/read-tree';
import { cohortHeart } from '../../../workers/phantoms/cohort/cohort-heart';
import type { CohortFacts, CohortLesion } from '../../../workers/phantoms/cohort/truth';
import { heldOutOptions } from '../held-out';
import { context, openCase, tracked } from '../tracking/cases';

export const CHESTS = ['chest-calcified', 'chest-bypass'];

export type Subject = Omit<ReadArteriesInput, 'corrections'>;

/** Its truth lies on the corrected copy. */
export interface Simulated {
  subject: Subject;
  /** The same scan along its true centrelines, which cross every smear. */
  alongTrueLines: Subject;
  lesions: CohortLesion[];
}

export interface Folders {
  /** Keeps each corrected and tracked scan for the next run. Empty it when either step has changed. */
  cache?: string;
  /** Holds trees that were tracked on the corrected copies, as `NAME.json`. */
  trees?: string;
}

/** What `make` gives, which is kept in `folder` for the next run. */
export async function kept<Value>(
  folder: string | undefined,
  name: string,
  make: () => Value | Promise<Value>,
): Promise<Value> {
  if (!folder) return make();
  const file = join(folder, name);
  if (existsSync(file)) return deserialize(readFileSync(file)) as Value;
  const value = await make();
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, serialize(value));
  return value;
}

async function subjectOf(scan: Volume, treeFile?: string): Promise<Subject> {
  const { volume, summary: motion } = await correctMotion(scan, context);
  const tree = treeFile ? fromBranches(await readTree(treeFile, console.warn)) : await tracked(scan);
  const survey = await surveyOf(volume, context);
  // The threads hold on to each heart's shared memory.
  await pool.renewThreads();
  return { volume, motion, survey, tree };
}

/** A scan's folder. It is tracked with no click, unless it has a `tree.json` or a tree in `trees`. */
export function openSubject(folder: string, { cache, trees = folder }: Folders): Promise<Subject> {
  const name = basename(folder);
  const treeFile = [join(folder, 'tree.json'), join(trees, `${name}.json`)].find(existsSync);
  return kept(cache, `${name}.subject`, async () => subjectOf((await openCase(folder)).volume, treeFile));
}

/** Another form of the subject's scan, tracked as it is. */
export async function retracked({ motion, survey }: Subject, volume: Volume): Promise<Subject> {
  if (survey) shareSurvey(volume, survey);
  return { volume, motion, survey, tree: await trackTree(volume, { seeds: [] }, context) };
}

/** The ungated chest CTs. */
export const realChests = (): string[] =>
  CHESTS.map((name) => join(process.env.OSTIUM_TEST_DATA ?? '../shared/data', 'cta', name));

function simulatedOf(subject: Subject, lines: BranchList, { lesions }: CohortFacts): Simulated {
  const joined = toJoined(subject.motion?.joins ?? []);
  return {
    subject,
    alongTrueLines: { ...subject, tree: fromBranches(carriedBranches(lines, joined)) },
    lesions: lesions.map((lesion) => ({ ...lesion, position: joined(lesion.position) })),
  };
}

/** `source` is a folder that `ostium phantom` wrote, or a seed. Seeds whose hundreds are odd are healthy. */
export async function openSimulated(source: string, folders: Folders): Promise<Simulated> {
  if (existsSync(source)) {
    const facts = JSON.parse(readFileSync(join(source, 'truth.json'), 'utf8')) as CohortFacts;
    const lines = await readTree(join(source, 'truth-tree.json'), console.warn);
    return simulatedOf(await openSubject(source, folders), lines, facts);
  }
  return kept(folders.cache, `${source}.simulated`, async () => {
    const options = { ...heldOutOptions(Number(source)), healthy: Number(source) % 200 >= 100 };
    const { volume, tree, facts } = await cohortHeart(options, context);
    return simulatedOf(await subjectOf(volume), tree, facts);
  });
}
