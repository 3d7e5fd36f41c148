/**
 * `npx tsx bench/validation/tracking/phantoms.ts [--trees] [FOLDER...]` tracks phantom hearts with no click, and prints
 * their figures for docs/validation.md. With no folders from `ostium phantom`, it makes 34 hearts that no fit has
 * seen, three in four of them clipped. `--trees` saves each folder's tree in it, as `tree.json`.
 */
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { countAgreement, overlapOfCounts } from '../../../core/comparison/scores';
import type { CentrelineScores, TreeScores } from '../../../core/comparison/tree-scores';
import { offsetAt } from '../../../core/geometry/grid';
import { evenlySpaced } from '../../../core/geometry/polyline';
import { runsOf } from '../../../core/image/runs';
import type { Mask } from '../../../core/image/mask';
import type { Volume } from '../../../core/image/volume';
import { mean } from '../../../core/statistics';
import type { BranchList } from '../../../core/vessels/branches';
import { nearestOnTubes } from '../../../core/vessels/nearest-on-tree';
import { maskAsScanned, treeAsScanned } from '../../../workers/cardiac/motion/as-scanned';
import { correctMotion } from '../../../workers/cardiac/motion/correct-motion';
import { compareTrees } from '../../../workers/imaging/comparison/compare-trees';
import { writeTree } from '../../../workers/io/trees/tree-files';
import { cohortHeart } from '../../../workers/phantoms/cohort/cohort-heart';
import { LABELS } from '../../../workers/phantoms/heart/tissues';
import { drawLumen } from '../../../workers/vessels/tracking/draw-lumen';
import { context, openCase, readVolume, tracked } from './cases';
import { phantomVessels } from './known-vessels';
import type { PhantomTruth } from './cases';
import { heldOutOptions } from '../held-out';
import { isMain } from './landmarks';

const SEEDS = { first: 6001, count: 34 };
/** A tree leaks if this much of it lies in another blood-filled structure, more than 1 mm outside every artery. */
const LEAK_MM = 3;
/** The share of an artery's length that must be followed. */
const FOLLOWED = { main: 0.8, side: 0.5 };

interface Phantom extends PhantomTruth {
  volume: Volume;
  labels: Volume;
  lumen: Volume;
}

async function openPhantom(folder: string): Promise<Phantom> {
  const { volume, truth } = await openCase(folder);
  if (!truth) throw new Error(`${folder} holds no truth-tree.json.`);
  const [labels, lumen] = await Promise.all(
    ['truth-labels', 'truth'].map((name) => readVolume(join(folder, `${name}.nii.gz`))),
  );
  return { ...truth, volume, labels, lumen };
}

async function makePhantom(seed: number): Promise<Phantom> {
  const { volume, tree, veins, labels, truth, facts } = await cohortHeart(heldOutOptions(seed), context);
  return { volume, tree, veins, labels, lumen: truth, motion: facts.motion };
}

/** The share of each artery that the tree follows to within its motion smear, where the scan shows it. */
function sharesInSmear(phantom: Phantom, tree: BranchList): { name: string | null; coverage: number }[] {
  const onTree = nearestOnTubes(tree.branches);
  return phantomVessels(phantom).arteries.map(({ name, points, smearsMm }) => ({
    name,
    coverage: mean(points.map((point, n) => +(onTree(point).distanceMm < smearsMm[n]))),
  }));
}

function leakMm({ labels, tree: truth }: Phantom, tree: BranchList): number {
  const onTruth = nearestOnTubes(truth.branches);
  return tree.branches
    .flatMap(({ points }) => evenlySpaced(points, 1))
    .filter((point) => {
      const { tube, segment, distanceMm } = onTruth(point);
      return (
        labels.voxels[offsetAt(labels.grid, point) ?? 0] > LABELS.artery &&
        distanceMm > truth.branches[tube].radii[segment] + 1
      );
    }).length;
}

const { values, positionals: folders } = parseArgs({ options: { trees: { type: 'boolean' } }, allowPositionals: true });
const outcomes: (TreeScores & { jaccard: number; leakMm: number; inSmear: ReturnType<typeof sharesInSmear> })[] = [];
for (let n = 0; n < (folders.length || SEEDS.count); n++) {
  const phantom = await (folders[n] ? openPhantom(folders[n]) : makePhantom(SEEDS.first + n));
  const { volume } = phantom;
  const joined = await tracked(volume);
  const tree = await treeAsScanned(volume, joined, context);
  const lumen = drawLumen({ volume: (await correctMotion(volume, context)).volume, tree: joined });
  if (values.trees && folders[n]) await writeTree(join(folders[n], 'tree.json'), tree);
  const agreement = countAgreement(
    await maskAsScanned(volume, lumen, context),
    runsOf(phantom.lumen.voxels as Mask['voxels']),
  );
  const scores = compareTrees(tree, phantom.tree);
  outcomes.push({
    ...scores,
    jaccard: overlapOfCounts(agreement).jaccard ?? 0,
    leakMm: leakMm(phantom, tree),
    inSmear: sharesInSmear(phantom, tree),
  });
  const short = scores.branches
    .filter(({ coverage }) => coverage < FOLLOWED.main)
    .map(({ name, coverage }) => `${name} ${coverage.toFixed(2)}`);
  console.error(
    `${folders[n] ?? SEEDS.first + n}: OV ${scores.ov.toFixed(3)}, leak ${outcomes[n].leakMm} mm; ${short.join(', ')}`,
  );
}

const row = (name: string, cell: string): void => console.log(`| ${name} | ${cell} |`);
const count = (flags: boolean[]): string => `${flags.filter(Boolean).length} of ${flags.length}`;
const means = (all: CentrelineScores[]): string =>
  (['ov', 'of', 'ot', 'aiMm'] as const)
    .map((key) => mean(all.flatMap((scores) => scores[key] ?? [])).toFixed(3))
    .join(', ');
for (const [key, within] of [
  ['branches', 'their radius'],
  ['inSmear', 'their smear'],
] as const) {
  const branches = outcomes.flatMap((outcome) => outcome[key]).filter(({ name }) => name !== 'LM');
  const [main, side] = [branches.filter(isMain), branches.filter((branch) => !isMain(branch))];
  row(`Main arteries, within ${within}`, count(main.map(({ coverage }) => coverage >= FOLLOWED.main)));
  row(`Side branches, within ${within}`, count(side.map(({ coverage }) => coverage >= FOLLOWED.side)));
}
row('Hearts with a leak', count(outcomes.map((outcome) => outcome.leakMm > LEAK_MM)));
row('Whole tree: OV, OF, OT, AI', means(outcomes));
row(
  'Rotterdam protocol, main arteries: OV, OF, OT, AI',
  means(outcomes.flatMap(({ rotterdam }) => rotterdam.filter(isMain))),
);
row('Lumen JSC', mean(outcomes.map(({ jaccard }) => jaccard)).toFixed(3));
// The idle threads would keep the process alive.
process.exit();
