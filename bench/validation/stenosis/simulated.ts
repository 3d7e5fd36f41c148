/** The figures on simulated hearts, and their Bland-Altman plot. */
import { dot, ruleY, text } from '@observablehq/plot';
import { mean, median } from '../../../core/statistics';
import type { Lesion } from '../../../core/vessels/analysis';
import type { CohortLesion } from '../../../workers/phantoms/cohort/truth';
import { plotToSvg } from '../../../workers/reports/plot-svg';
import { described, gradingsOf, isSevere, proximalAssessed, read, shareOf, summaryOf } from './scores';
import type { Grading } from './scores';
import type { Subject } from './subjects';

const NOTHING_TRACKED = { vessels: [], lesions: [], suspicious: [], plaques: [] };
const PLAQUE_TYPES = { soft: 'non-calcified', mixed: 'mixed', calcified: 'calcified', stent: undefined };

function blandAltman(gradings: Grading<CohortLesion>[]): string {
  const pairs = gradings.flatMap(({ truth: { diameterStenosis: truth, kind }, found }) =>
    found ? [{ mean: (truth + found.diameterStenosis) / 2, difference: found.diameterStenosis - truth, kind }] : [],
  );
  const bias = mean(pairs.map(({ difference }) => difference));
  const limit = 1.96 * Math.sqrt(mean(pairs.map(({ difference }) => (difference - bias) ** 2)));
  const lines = [bias - limit, bias, bias + limit];
  console.log(
    `Bland-Altman, ${pairs.length} lesions: limits and bias`,
    lines.map((line) => line.toFixed(1)).join(', '),
  );
  return plotToSvg({
    width: 640,
    height: 380,
    marginRight: 50,
    x: { domain: [20, 100], label: 'Mean of measured and true stenosis (%)' },
    y: { label: 'Measured − true (points)', grid: true, nice: true },
    marks: [
      ruleY(lines, { strokeDasharray: '4 3' }),
      text(lines, {
        x: 100,
        y: (line: number) => line,
        text: (line: number) => line.toFixed(1),
        dx: 6,
        textAnchor: 'start',
      }),
      dot(pairs, {
        x: 'mean',
        y: 'difference',
        fill: ({ kind }: { kind: string }) => (kind === 'soft' ? '#1c7ed6' : '#e8590c'),
      }),
    ],
  });
}

/** Prints the figures, and returns the plot. */
export async function validateSimulated(
  hearts: (() => Promise<{ name: string; subject: Subject; lesions: CohortLesion[] }>)[],
): Promise<string> {
  const [gradings, plaques]: Grading<CohortLesion>[][] = [[], []];
  const [inHealthy, inDiseased]: Lesion[][] = [[], []];
  const assessed: boolean[] = [];
  let falsePlaques = 0;
  for (const make of hearts) {
    const { name, subject, lesions } = await make();
    const { analysis } = subject.tree.paths.length > 0 ? read(subject) : { analysis: NOTHING_TRACKED };
    const own = gradingsOf(
      lesions.filter(({ diameterStenosis }) => diameterStenosis > 0),
      analysis,
    );
    gradings.push(...own);
    assessed.push(...proximalAssessed(analysis));
    const untrue = analysis.lesions.filter((lesion) => !own.some(({ found }) => found === lesion));
    (lesions.length > 0 ? inDiseased : inHealthy).push(...untrue);
    if (untrue.some(isSevere)) console.log(name, 'false:', untrue.filter(isSevere).map(described));
    if (lesions.length === 0) falsePlaques += analysis.plaques.length;
    const listed = analysis.plaques.map((plaque) => plaque as Lesion);
    const inWall = lesions.filter(({ diameterStenosis, kind }) => diameterStenosis === 0 && kind !== 'stent');
    plaques.push(...gradingsOf(inWall, { ...analysis, lesions: [...listed, ...analysis.lesions] }));
  }
  const pairs = gradings.flatMap(({ truth, found }) => (found?.plaque ? [{ truth, plaque: found.plaque }] : []));
  const volumeErrors = pairs.map(({ truth, plaque }) => (100 * plaque.nonCalcifiedMm3) / truth.nonCalcifiedMm3 - 100);
  const errorsOf = (some: Grading[]): string => summaryOf(some)['Mean error, bias'];
  const lipid = (hasCore: boolean): string =>
    mean(
      pairs
        .filter(({ truth }) => truth.lowAttenuationMm3 > 0 === hasCore)
        .flatMap(({ plaque }) => plaque.lowAttenuationShare ?? [])
        .map((share) => 100 * share),
    ).toFixed(0);
  console.log({
    ...summaryOf(gradings),
    'Of 50% or more where the artery travels under 4 mm, graded': shareOf(
      gradings.filter(({ truth }) => isSevere(truth) && truth.travelMm < 4),
      ({ found }) => found,
    ),
    'Mean error, bias, without calcium': errorsOf(gradings.filter(({ truth }) => truth.kind === 'soft')),
    'Mean error, bias, with calcium': errorsOf(gradings.filter(({ truth }) => truth.kind !== 'soft')),
    'False lesions of 50% or more, healthy hearts': shareOf(inHealthy, isSevere),
    'False lesions of 50% or more, diseased hearts': shareOf(inDiseased, isSevere),
    'First 50 mm of the main arteries assessed, %': (100 * mean(assessed.map(Number))).toFixed(1),
    'Plaque type right': shareOf(pairs, ({ truth, plaque }) => plaque.type === PLAQUE_TYPES[truth.kind]),
    'Non-calcified volume: median error, bias, %': [median(volumeErrors.map(Math.abs)), mean(volumeErrors)]
      .map((share) => share.toFixed(0))
      .join(', '),
    'Non-calcified volume within 20%': shareOf(volumeErrors, (error) => Math.abs(error) <= 20),
    'Remodelling index, mean error': mean(
      pairs.map(({ truth, plaque }) => Math.abs(plaque.remodellingIndex - truth.remodellingIndex)),
    ).toFixed(2),
    'Mean low-attenuation share with a lipid core and without, %': `${lipid(true)}, ${lipid(false)}`,
    'Plaques listed in healthy hearts': falsePlaques,
    'Plaque that narrows nothing, listed, with calcium': shareOf(
      plaques.filter(({ truth }) => truth.kind !== 'soft'),
      ({ found }) => found,
    ),
    'Plaque that narrows nothing, listed, without': shareOf(
      plaques.filter(({ truth }) => truth.kind === 'soft'),
      ({ found }) => found,
    ),
  });
  return blandAltman(gradings);
}
