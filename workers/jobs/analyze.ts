import { extname } from 'node:path';
import { InputError } from '../../core/errors';
import { partOf } from '../../core/job';
import type { JobContext } from '../../core/job';
import { NO_CORRECTIONS } from '../../core/vessels/analysis';
import type { Section, TreeAnalysis, VesselAnalysis } from '../../core/vessels/analysis';
import { nearestOnTubes } from '../../core/vessels/nearest-on-tree';
import type { VesselTree } from '../../core/vessels/tree';
import { readTree } from '../contours/tree-files';
import { refuseToOverwrite, writeOutput } from '../files/output';
import { openScan } from '../formats/open';
import { analyzeTree } from '../measurement/analyze';
import { findingsCsv } from '../measurement/findings-table';
import { nameBranches } from '../measurement/name-branches';
import { startPool } from '../pool/pool';

export interface AnalyzeRequest {
  input: string;
  tree: string;
  series?: number;
  csv?: string;
}

type Figures = Pick<Section, 'arcMm' | 'centre' | 'diameterMm' | 'areaMm2' | 'referenceMm' | 'assessed'>;

export interface AnalyzeResult extends Omit<TreeAnalysis, 'vessels'> {
  vessels: (Omit<VesselAnalysis, 'sections'> & { sections: Figures[] })[];
}

/** Naming joins branches into whole arteries, but a lesion's `branch` is the one of the user's file in which it lies. */
function withIdsOf(given: VesselTree, analysis: TreeAnalysis): TreeAnalysis {
  const nearest = nearestOnTubes(given.branches);
  const lesions = analysis.lesions.map((lesion) => {
    const { tube, distanceMm } = nearest(lesion.position);
    const isOnOwn =
      nearestOnTubes(given.branches.filter(({ id }) => id === lesion.branch))(lesion.position).distanceMm <
      distanceMm + 1;
    return isOnOwn ? lesion : { ...lesion, branch: given.branches[tube].id };
  });
  return { ...analysis, lesions };
}

function figuresOf({ arcMm, centre, diameterMm, areaMm2, referenceMm, assessed }: Section): Figures {
  return { arcMm, centre, diameterMm, areaMm2, referenceMm, assessed };
}

export async function analyzeJob(
  { input, tree: treePath, series, csv }: AnalyzeRequest,
  context: JobContext,
): Promise<AnalyzeResult> {
  if (csv !== undefined && extname(csv).toLowerCase() !== '.csv') throw new InputError(`${csv} must end in .csv.`);
  startPool();
  const given = await readTree(treePath);
  const scan = await openScan(input, series, partOf(context, 0, 0.6));
  if (csv) await refuseToOverwrite(csv, [treePath, ...scan.files]);
  const tree = nameBranches(given);
  const analysis = withIdsOf(given, await analyzeTree(scan.volume, tree, NO_CORRECTIONS, partOf(context, 0.6, 1)));
  if (csv) await writeOutput(csv, findingsCsv(analysis));
  return {
    ...analysis,
    vessels: analysis.vessels.map((vessel) => ({ ...vessel, sections: vessel.sections.map(figuresOf) })),
  };
}
