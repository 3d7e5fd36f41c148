/** Scores graded lesions against known ones. */
import { distance } from '../../../core/geometry/vec3';
import { mean } from '../../../core/statistics';
import { MAIN_ARTERIES, NO_CORRECTIONS } from '../../../core/vessels/analysis';
import type { Lesion, Place, TreeAnalysis } from '../../../core/vessels/analysis';
import { readArteries } from '../../../workers/cardiac/stenosis/read-arteries';
import type { Subject } from './subjects';

export const read = (subject: Subject): ReturnType<typeof readArteries> =>
  readArteries({ ...subject, corrections: NO_CORRECTIONS });

export type Known = Pick<Lesion, 'position' | 'lengthMm' | 'diameterStenosis'>;

export interface Grading<Truth extends Known = Known> {
  truth: Truth;
  found?: Lesion;
  /** Whether it was pointed out as suspicious, or lies where the artery is marked as not assessed. */
  isFlagged: boolean;
  /** Whether the tree passes through it. */
  isOnTree: boolean;
}

export const isSevere = ({ diameterStenosis }: Known): boolean => Math.round(diameterStenosis) >= 50;

export const described = ({ branchName, branch, arcMm, diameterStenosis }: Lesion): string =>
  `${branchName ?? branch} at ${arcMm.toFixed(0)} mm: ${diameterStenosis.toFixed(0)}%`;

export const shareOf = <Item>(items: Item[], holds: (item: Item) => unknown): string =>
  `${items.filter(holds).length} of ${items.length}`;

export function gradingsOf<Truth extends Known>(
  truths: Truth[],
  { lesions, suspicious, vessels }: Pick<TreeAnalysis, 'lesions' | 'suspicious' | 'vessels'>,
): Grading<Truth>[] {
  return truths.map((truth) => {
    const isNear = ({ position }: Place): boolean =>
      distance(position, truth.position) < Math.max(4, truth.lengthMm / 2);
    const sections = vessels.flatMap((vessel) =>
      vessel.sections.filter(({ centre }) => distance(centre, truth.position) < 2.5),
    );
    const isFlagged = suspicious.some(isNear) || sections.some(({ assessed }) => !assessed);
    return { truth, found: lesions.find(isNear), isFlagged, isOnTree: sections.length > 0 };
  });
}

export function summaryOf(gradings: Grading[]): Record<string, string> {
  const pairs = gradings.flatMap(({ truth, found }) => (found ? [{ truth: truth.diameterStenosis, found }] : []));
  const errors = pairs.map(({ truth, found }) => found.diameterStenosis - truth);
  const severe = gradings.filter(({ truth }) => isSevere(truth));
  return {
    'Of 50% or more, on the tree': shareOf(severe, ({ isOnTree }) => isOnTree),
    'Of 50% or more, graded': shareOf(severe, ({ found }) => found),
    'Of 50% or more, graded or flagged': shareOf(severe, ({ found, isFlagged }) => found ?? isFlagged),
    'Of 50% or more, graded so': shareOf(severe, ({ found }) => found && isSevere(found)),
    'Occlusions graded 100%': shareOf(
      severe.filter(({ truth }) => truth.diameterStenosis === 100),
      ({ found }) => found?.diameterStenosis === 100,
    ),
    'All, graded': shareOf(gradings, ({ found }) => found),
    'Mean error, bias': [mean(errors.map(Math.abs)), mean(errors)].map((points) => points.toFixed(1)).join(', '),
    'Range holds the truth': shareOf(pairs, ({ truth, found: { range } }) => range[0] <= truth && truth <= range[1]),
  };
}

/** Whether each section in the first 50 mm of the main arteries was assessed. */
export function proximalAssessed({ vessels }: Pick<TreeAnalysis, 'vessels'>): boolean[] {
  return vessels
    .filter(({ name }) => MAIN_ARTERIES.includes(name ?? ''))
    .flatMap(({ sections }) => sections.filter(({ arcMm }) => arcMm <= 50).map(({ assessed }) => assessed));
}
