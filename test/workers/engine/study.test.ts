import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PATIENT_AXES } from '../../../core/geometry/grid';
import { maskFromRuns } from '../../../core/image/mask';
import { runsOf, toggleRuns } from '../../../core/image/runs';
import { createVolume } from '../../../core/image/volume';
import { NO_WORK, TRACKED, trackedLumen } from '../../../core/work/work';
import { editingHandlers } from '../../../workers/engine/features/editing';
import { Study } from '../../../workers/engine/study';

const grid = { size: [4, 3, 2], spacing: [1, 1, 1], origin: [0, 0, 0], axes: PATIENT_AXES };
const drawn = { method: 'drawn', parameters: {} };
const newStudy = (onChange = () => {}) =>
  new Study({ volume: createVolume(grid, Int16Array) }, { work: NO_WORK, masks: {} }, onChange);
const voxelsOf = (study, id) => [...maskFromRuns(grid, study.runsOf(id)).voxels];
const stateOf = (study) => study.work.segmentations.map(({ id }) => [id, voxelsOf(study, id)]);

const anyVoxels = fc
  .array(fc.constantFrom(0, 1), { minLength: 24, maxLength: 24 })
  .map((bits) => Uint8Array.from(bits));
const anyEdit = fc.tuple(fc.constantFrom('add', 'set', 'flip', 'remove'), fc.nat(), anyVoxels);

test('undo and redo pass through every earlier state, and a mirror of the changes keeps up', () => {
  fc.assert(
    fc.property(fc.array(anyEdit, { maxLength: 15 }), (edits) => {
      const mirror = {};
      const study = newStudy(({ toggles }) => {
        for (const [id, runs] of Object.entries(toggles)) toggleRuns((mirror[id] ??= new Uint8Array(24)), runs);
      });
      const states = [stateOf(study)];
      for (const [kind, pick, voxels] of edits) {
        const { segmentations } = study.work;
        const id = segmentations[pick % segmentations.length]?.id;
        if (kind === 'add' || !id) study.add('Add', 'Mask', drawn, runsOf(voxels));
        else if (kind === 'set') study.commit({ label: kind, contents: { [id]: runsOf(voxels) } });
        else if (kind === 'flip') study.commit({ label: kind, toggles: { [id]: runsOf(voxels) } });
        else study.commit({ label: kind, work: { segmentations: segmentations.filter((each) => each.id !== id) } });
        if (kind === 'set' && id) expect(voxelsOf(study, id)).toEqual([...voxels]);
        if (JSON.stringify(stateOf(study)) !== JSON.stringify(states.at(-1))) states.push(stateOf(study));
      }
      for (const state of states.toReversed()) {
        expect(stateOf(study)).toEqual(state);
        for (const [id, voxels] of state) expect([...(mirror[id] ?? new Uint8Array(24))]).toEqual(voxels);
        study.undo();
      }
      for (const state of states) {
        expect(stateOf(study)).toEqual(state);
        study.redo();
      }
    }),
    { seed: 1 },
  );
});

test('the history is over 200 steps deep, and the dabs of a stroke are one step', () => {
  const study = newStudy();
  const id = study.add('Add', 'Mask', drawn);
  for (let stroke = 0; stroke < 301; stroke++) {
    for (const offset of [0, 5]) {
      study.commit({ label: 'Paint', mergeKey: `${stroke}`, toggles: { [id]: Uint32Array.of(offset, 2) } });
    }
  }
  expect([...study.runsOf(id)]).toEqual([0, 2, 5, 2]);
  for (let stroke = 0; stroke < 301; stroke++) study.undo();
  expect([...study.runsOf(id)]).toEqual([]);
  expect(study.wholeChange.undoLabel).toBe('Add');
});

test('a locked segmentation can be neither changed nor deleted', () => {
  const study = newStudy();
  const id = study.add('Add', 'Mask', drawn, Uint32Array.of(1, 3));
  study.commit({ label: 'Lock', work: { segmentations: [{ ...study.segmentation(id), locked: true }] } });
  expect(() => study.commit({ label: 'Paint', toggles: { [id]: Uint32Array.of(0, 1) } })).toThrow('locked');
  expect(() => study.commit({ label: 'Delete', work: { segmentations: [] } })).toThrow('locked');
  expect([...study.runsOf(id)]).toEqual([1, 3]);
});

test('a duplicate of the tracked lumen does not take its place', async () => {
  const study = newStudy();
  const id = study.add('Track', 'Lumen', { method: TRACKED, parameters: {} }, Uint32Array.of(1, 3));
  const copyId = await editingHandlers.copySegmentations({ ids: [id], name: 'Backup' }, { study });
  expect([...study.runsOf(copyId)]).toEqual([1, 3]);
  expect(trackedLumen(study.work).id).toBe(id);
});

test('a job that ends after its study has closed changes nothing', () => {
  const study = newStudy();
  study.close();
  expect(() => study.add('Segment', 'Mask', drawn)).toThrow(expect.objectContaining({ name: 'AbortError' }));
  expect(study.work.segmentations).toEqual([]);
});
