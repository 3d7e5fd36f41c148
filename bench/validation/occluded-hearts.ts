/**
 * `npx tsx bench/validation/occluded-hearts.ts` occludes the main arteries of the ten real hearts, and tracks and grades
 * them again, each with the weights that were fitted without that patient. Run `tracking/fit.ts` first.
 */
import { basename } from 'node:path';
import { evenlySpaced, lengthOf, nearestIndex } from '../../core/geometry/polyline';
import type { Tube } from '../../core/geometry/polyline';
import { seededRandom } from '../../core/random';
import { mean } from '../../core/statistics';
import { nearestOnTubes } from '../../core/vessels/nearest-on-tree';
import { asBranches } from '../../core/vessels/tree';
import type { VesselTree } from '../../core/vessels/tree';
import { growTrees } from '../../workers/cardiac/tracking/tracker';
import { occlude, plugIn } from './occlusions';
import { leftOut } from './stenosis/folds';
import { gradingsOf, read, shareOf } from './stenosis/scores';
import type { Grading } from './stenosis/scores';
import { openSubject } from './stenosis/subjects';
import { foldOf, readFoldWeights, realHearts } from './tracking/cases';
import { isMain } from './tracking/landmarks';

const ROUNDS = [1, 2];

/** Whether the tree comes within 2 mm of most of the 30 mm of artery beyond the plug. */
function goesBeyond(tree: VesselTree, { points }: Tube, plug: Tube): boolean {
  const onTree = nearestOnTubes(asBranches(tree).branches);
  const beyond = evenlySpaced(points.slice(nearestIndex(points, plug.points[plug.points.length - 1])), 1).slice(4, 30);
  return mean(beyond.map((place) => Number(onTree(place).distanceMm < 2))) > 0.6;
}

const weights = readFoldWeights();
const outcomes: (Grading & { isCrossed: boolean })[] = [];
for (const folder of realHearts()) {
  const [name, subject] = [basename(folder), leftOut(await openSubject(folder, {}), folder)];
  const arteries = asBranches(subject.tree).branches.filter(isMain);
  for (const round of ROUNDS) {
    const random = seededRandom(10 * Number(name) + round);
    const volume = { ...subject.volume, voxels: subject.volume.voxels.slice() };
    const plugs = arteries.flatMap((artery) => {
      const plug = plugIn(artery, random);
      if (plug) occlude(volume, plug, random);
      return plug ? [{ artery, plug }] : [];
    });
    const request = { volume, seeds: [], survey: subject.survey, scoring: weights[foldOf(name)] };
    const { tree } = growTrees(request, () => undefined);
    const { analysis } = read({ ...subject, volume, tree });
    for (const { artery, plug } of plugs) {
      const { points } = plug;
      const truth = { position: points[points.length >> 1], lengthMm: lengthOf(points) + 6, diameterStenosis: 100 };
      outcomes.push({ ...gradingsOf([truth], analysis)[0], isCrossed: goesBeyond(tree, artery, plug) });
    }
  }
}
console.log({
  'The tree goes on beyond': shareOf(outcomes, ({ isCrossed }) => isCrossed),
  'Its line runs through the middle': shareOf(outcomes, ({ isOnTree }) => isOnTree),
  'Graded 100%': shareOf(outcomes, ({ found }) => found?.diameterStenosis === 100),
  'Graded or flagged': shareOf(outcomes, ({ found, isFlagged }) => found ?? isFlagged),
});
// The idle threads would keep the process alive.
process.exit();
