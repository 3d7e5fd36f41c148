import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { startOrthanc } from '../../test/support/archives';
import { measureProcess, OSTIUM } from '../measure';
import type { Bench, Cost } from '../measure';
import { timeFetchInWindow } from '../window/fetching';
import { writeSeries } from './reading';

/** As shipped, `getscu` takes minutes over the large study. */
const CAP_SECONDS = 30;

/** The quickest of up to three runs, each into an empty folder, which must then hold every slice. */
function measureFetch(command: string[], folder: string, slices: number): Cost {
  const emptying = ['sh', '-c', 'rm -rf "$0" && mkdir "$0" && exec "$@"', folder];
  const cost = measureProcess([...emptying, ...command], 3, CAP_SECONDS);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  if (files.length !== slices && !(cost.stopped && command.includes('getscu')))
    throw new Error(`${command[0]} fetched ${files.length} of ${slices} slices.`);
  rmSync(folder, { recursive: true });
  return cost;
}

async function measureStudy(bench: Bench, slices: number): Promise<void> {
  const [source, storage, output] = ['source', 'storage', 'output'].map((name) =>
    join(bench.scratch, `${name}-${slices}`),
  );
  const orthanc = await startOrthanc(storage);
  try {
    await orthanc.load(await writeSeries(source, [512, 512, slices]));
    const found = measureProcess([...OSTIUM, 'pacs', 'find', orthanc.dimse, '--json'], 1).stdout;
    const [{ studyUid }] = (JSON.parse(found) as { studies: { studyUid: string }[] }).studies;
    const get = (...node: string[]): Cost =>
      measureFetch([...OSTIUM, 'pacs', 'get', ...node, '--study', studyUid, '-o', output], output, slices);
    const keys = ['-k', 'QueryRetrieveLevel=STUDY', '-k', `StudyInstanceUID=${studyUid}`];
    const getscu = ['getscu', '-S', '-aet', 'OSTIUM', '-aec', 'ORTHANC', ...keys, '-od', output];
    const place = ['127.0.0.1', String(orthanc.port)];
    const ours = get(orthanc.dimse);
    const job = `\`pacs get\` by C-GET, 512×512×${slices}`;
    for (const [name, variables] of Object.entries({ getscu: [], 'getscu with TCP_NODELAY=1': ['TCP_NODELAY=1'] })) {
      bench.report({
        job,
        ours,
        peer: { name, ...measureFetch(['env', ...variables, ...getscu, ...place], output, slices) },
      });
    }
    bench.report({ job: 'The same by C-MOVE', ours: get(orthanc.dimse, '--move-port', String(orthanc.movePort)) });
    bench.report({ job: 'The same by DICOMweb', ours: get(orthanc.dicomweb) });
    const { seconds, stallSeconds } = await timeFetchInWindow(orthanc.dimse);
    const note = `longest stall ${stallSeconds ? `${Math.round(1000 * stallSeconds)} ms` : 'under 50 ms'}`;
    bench.report({ job: 'The same by C-GET in the window, until the library lists it', ours: { seconds }, note });
  } finally {
    await orthanc.stop();
  }
}

export default async function archive(bench: Bench): Promise<void> {
  for (const slices of bench.large ? [300, 3000] : [300]) await measureStudy(bench, slices);
}
