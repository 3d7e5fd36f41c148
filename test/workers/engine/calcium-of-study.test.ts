import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeDicomSeries } from '../../../workers/io/dicom/writing/image-series';
import { unattended } from '../../support/context';
import { startEngine } from '../../support/engine';
import { hasPeers } from '../../support/peers';
import { scratchFolder } from '../../support/scratch';
import { plainHeart } from '../cardiac/calcium/plain-heart';

const scratch = scratchFolder();

test.skipIf(!hasPeers)("the score of the study's series without contrast comes into the read", async () => {
  const { volume, enhanced, ballScore } = await plainHeart({ spacing: [0.7, 0.7, 2] });
  for (const [description, each] of Object.entries({ enhanced, plain: volume })) {
    const options = { modality: 'CT', patientName: 'Both', description, seed: 1 } as const;
    const files = await writeDicomSeries(join(scratch, 'study', description), each, options, unattended);
    execFileSync('dcmodify', ['-nb', '-m', 'StudyInstanceUID=2.25.1', '-m', 'PatientID=1', ...files]);
  }
  const engine = startEngine(join(scratch, 'data'));
  const source = await engine.open(join(scratch, 'study'));
  await engine.openCase({ source, index: source.series.findIndex(({ description }) => description === 'enhanced') });
  expect(await engine.calciumOfStudy()).toBeNull();

  await engine.addCalciumOfStudy();
  const { arteries } = await engine.calciumOfStudy();
  expect(Object.values(arteries).map((score) => Math.round(score / ballScore))).toEqual([0, 1, 0, 1]);
  expect(engine.counts()).toEqual({});
});
