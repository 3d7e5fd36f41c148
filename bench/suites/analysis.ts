import { join } from 'node:path';
import { pool, unattended } from '../../test/support/context';
import { NO_CORRECTIONS } from '../../core/vessels/analysis';
import type { Lesion } from '../../core/vessels/analysis';
import { fromBranches } from '../../core/vessels/tree-building';
import { readTree } from '../../workers/io/trees/read-tree';
import { openScan } from '../../workers/io/scans/open';
import { analyzeTree } from '../../workers/cardiac/stenosis/analyze';
import { surveyOf } from '../../workers/cardiac/anatomy/survey';
import { nameArteries } from '../../workers/cardiac/naming/name-branches';
import { trackTree } from '../../workers/cardiac/tracking/track';
import { measureProcess, OSTIUM } from '../measure';
import type { Bench } from '../measure';

const SIZES = { usual: ['300,300,250', '512,512,300'], large: ['1024,1024,220'] };

function describeLesions(lesions: Lesion[]): string {
  return lesions.map(({ branchName, diameterStenosis }) => `${branchName} ${Math.round(diameterStenosis)}%`).join(', ');
}

/** No open tool goes from a scan to a graded stenosis, so these rows have no peer. */
export default async function analysis({ scratch, large, report }: Bench): Promise<void> {
  for (const size of [...SIZES.usual, ...(large ? SIZES.large : [])]) {
    const [folder, shape] = [join(scratch, size), size.replaceAll(',', '×')];
    const [dicom, truthTree] = [join(folder, 'dicom'), join(folder, 'truth-tree.json')];
    report({
      job: `Write a heart phantom, ${shape}`,
      ours: measureProcess([...OSTIUM, 'phantom', 'heart', '--size', size, '-o', folder], 1),
    });
    report({
      job: `\`analyze\`, both trees, ${shape}, whole process`,
      ours: measureProcess([...OSTIUM, 'analyze', dicom, '--tree', truthTree]),
    });

    // New threads each time, so that nothing has been compiled by an earlier run.
    await pool.renewThreads();
    const started = performance.now();
    const { volume } = await openScan(dicom, undefined, unattended);
    const { lesions } = await analyzeTree(
      volume,
      await trackTree(volume, { seeds: [] }, unattended),
      NO_CORRECTIONS,
      unattended,
    );
    const seconds = (performance.now() - started) / 1000;
    report({
      job: `From opening ${shape} to graded lesions, no click`,
      ours: { seconds },
      note: describeLesions(lesions),
    });

    const tree = await readTree(truthTree, console.warn);
    await pool.renewThreads();
    const analysed = performance.now();
    // A copy, for which nothing of the analysis above is cached.
    await analyzeTree(
      { ...volume },
      nameArteries(fromBranches(tree), await surveyOf(volume, unattended)),
      NO_CORRECTIONS,
      unattended,
    );
    report({ job: `Name and analyse both trees, ${shape}`, ours: { seconds: (performance.now() - analysed) / 1000 } });
  }
  await pool.renewThreads();
}
