import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FoundStudies } from '../../core/archives/studies';
import { startOrthanc } from '../../test/support/archives';
import type { Fetched } from '../../workers/operations/pacs';
import { runAsOrdinaryUser } from './ordinary-user';

export const LEAST_JSC = 0.75;

/** Other programs' encoders, one for each codec that the package must bring. */
const ENCODERS = [['dcmcjpls'], ['dcmcjpeg', '+e1'], ['dcmcjpeg', '+ee'], ['gdcmconv', '--j2k']];

export function scoreOf(program: string, home: string, mask: string, truth: string): number {
  const json = runAsOrdinaryUser(home, [program, 'compare', mask, truth, '--json']);
  return (JSON.parse(json) as { jaccard: number }).jaccard;
}

/** Has an installed `ostium` send the brain sample to an archive, and fetch it back by either protocol. */
async function checkArchive(ostium: (...args: string[]) => string, home: string): Promise<void> {
  const orthanc = await startOrthanc(join(home, 'orthanc'));
  try {
    ostium('pacs', 'send', orthanc.dimse, 'brain/dicom');
    const { studies } = JSON.parse(ostium('pacs', 'find', orthanc.dimse, '--json')) as FoundStudies;
    for (const [folder, address] of Object.entries({ dimse: orthanc.dimse, web: orthanc.dicomweb })) {
      const { series } = JSON.parse(
        ostium('pacs', 'get', address, '--study', studies[0].studyUid, '-o', folder, '--json'),
      ) as Fetched;
      assert.equal(series[0].fetched, readdirSync(join(home, 'brain/dicom')).length);
    }
  } finally {
    await orthanc.stop();
  }
}

/** Has an installed `ostium` use its threads, kernels, codecs, fonts and plots. It leaves the `heart` and `brain` samples. */
export async function checkCommand(program: string, home: string): Promise<void> {
  const ostium = (...args: string[]): string => runAsOrdinaryUser(home, [program, ...args]);
  ostium('phantom', 'heart', '-o', 'heart');
  ostium('phantom', 'brain', '-o', 'brain');
  ostium('track', 'heart/dicom', '-o', 'heart.dcm', '--tree', 'tree.json');
  ostium('convert', 'heart.dcm', '--image', 'heart/dicom', '-o', 'heart.nii.gz');
  ostium('segment', 'brain/dicom', '-o', 'brain.nii.gz');
  for (const kind of ['heart', 'brain']) {
    const jsc = scoreOf(program, home, `${kind}.nii.gz`, `${kind}/truth.nii.gz`);
    assert(jsc > LEAST_JSC, `The ${kind} scores only ${jsc}.`);
  }
  ostium('analyze', 'heart/dicom', '--tree', 'tree.json', '--report', 'report.pdf', '--dicom', 'results');
  assert.match(runAsOrdinaryUser(home, ['dsrdump', 'results/structured-report.dcm']), /Coronary Artery/);
  assert.match(runAsOrdinaryUser(home, ['pdftotext', 'report.pdf', '-']), /LAD/);
  writeFileSync(join(home, 'cases.csv'), 'image\nbrain/dicom\n');
  ostium('batch', 'cases.csv', '-o', 'cohort');
  assert.match(readFileSync(join(home, 'cohort/scores.svg'), 'utf8'), /<circle/);

  const slice = join('brain/dicom', readdirSync(join(home, 'brain/dicom'))[0]);
  ostium('convert', slice, '-o', 'plain.nii');
  for (const encoder of ENCODERS) {
    runAsOrdinaryUser(home, [...encoder, slice, 'packed.dcm']);
    ostium('convert', 'packed.dcm', '-o', 'unpacked.nii');
    const [plain, unpacked] = ['plain.nii', 'unpacked.nii'].map((name) => readFileSync(join(home, name)));
    const isLossy = encoder.includes('+ee');
    assert(isLossy || unpacked.equals(plain), `What ${encoder.join(' ')} wrote reads wrong.`);
  }
  await checkArchive(ostium, home);
}
