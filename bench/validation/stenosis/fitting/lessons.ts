/** All that the grader is fitted on. */
import { basename } from 'node:path';
import { range } from 'd3-array';
import { patientPoint } from '../../../../core/geometry/vec3';
import type { PatientPoint } from '../../../../core/geometry/vec3';
import { seededRandom } from '../../../../core/random';
import { openCase, realHearts } from '../../tracking/cases';
import { FOLD_COUNT, foldOf } from '../folds';
import { kept, openSimulated, openSubject, realChests, retracked } from '../subjects';
import type { Folders } from '../subjects';
import { thickened, withFat } from '../../variants';
import type { Example } from './examples';
import { hostExamples, hostOf, magnified } from './hosts';
import { ungated } from './shake';
import { tubeExamples } from './tubes';

export interface Lesson {
  name: string;
  kind: 'real' | 'simulated' | 'tubes';
  fold: number;
  /** The arteries of a heart as the product reads it. */
  asItIs: Example[];
  varied: Example[];
}

/** How many patients are made of each form of a heart in one batch, and how many tubes for each fold. */
const ROUNDS = { real: 4, tracked: 4, trueLines: 2 };
const TUBES = 400;
/** Model-labelled: the real hearts' narrowings that may be disease. All their others are taught as artefacts. */
const MAYBE_TRUE: Record<string, PatientPoint[] | undefined> = {
  1009: [patientPoint(79, 87, 122)],
  1011: [patientPoint(74, 73, 94), patientPoint(61, 66, 81)],
};

/** Each batch draws other disease and other motion. */
export async function lessonsOf(batch: number, phantoms: string[], folders: Folders): Promise<Lesson[]> {
  const lessons: Lesson[] = [];
  const add = async (
    name: string,
    kind: Lesson['kind'],
    fold: number,
    make: (random: ReturnType<typeof seededRandom>) => Example[][] | Promise<Example[][]>,
  ): Promise<void> => {
    const random = seededRandom(Number(`${batch + 1}${name.replaceAll(/\D/g, '')}`));
    const [asItIs = [], ...varied] = await kept(folders.cache, `${name}.${batch}.lesson`, () => make(random));
    lessons.push({ name, kind, fold, asItIs, varied: varied.flat() });
  };
  for (const folder of [...realHearts(), ...realChests()])
    await add(basename(folder), 'real', foldOf(folder), async (random) => {
      const subject = await openSubject(folder, folders);
      const [own, uncorrected, shaken, thick] = [
        subject,
        await retracked(subject, (await openCase(folder)).volume),
        await retracked(subject, ungated(subject, random)),
        { ...subject, volume: thickened(subject.volume, random.between(1, 2)) },
      ].map((form) => hostOf(form, MAYBE_TRUE[basename(folder)]));
      const inFat = { ...own, scan: withFat(own.scan, random) };
      const resized = [own, own, uncorrected, uncorrected, inFat, inFat].map((host, n) =>
        magnified(host, n % 2 === 0 ? random.between(0.82, 1.1) : random.between(1.1, 1.4)),
      );
      return [
        own,
        own,
        uncorrected,
        inFat,
        thick,
        shaken,
        { ...shaken, scan: withFat(shaken.scan, random) },
        ...resized,
      ].flatMap((host) => hostExamples(host, undefined, ROUNDS.real, random));
    });
  for (const fold of range(FOLD_COUNT))
    await add(`tubes-${fold}`, 'tubes', fold, (random) => [[], ...range(TUBES).map(() => tubeExamples(random))]);
  for (const source of phantoms)
    await add(basename(source), 'simulated', foldOf(source), async (random) => {
      const { subject, alongTrueLines, lesions } = await openSimulated(source, folders);
      return [
        ...hostExamples(hostOf(subject), lesions, ROUNDS.tracked, random),
        ...hostExamples(hostOf(alongTrueLines), lesions, ROUNDS.trueLines, random),
      ];
    });
  return lessons;
}
