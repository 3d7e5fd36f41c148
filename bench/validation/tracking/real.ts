/**
 * `npx tsx bench/validation/tracking/real.ts [--stability] [--trees FOLDER] [HEART...]` scores the ten real hearts
 * against their landmarks, each with the weights that `fit.ts` fitted without that patient. `--stability` also tracks
 * altered copies of each, and `--trees` saves the trees.
 */
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { paddedBox, subGrid } from '../../../core/geometry/box';
import { evenlySpaced } from '../../../core/geometry/polyline';
import { perAxis } from '../../../core/geometry/vec3';
import { createVolume, cropped, paste } from '../../../core/image/volume';
import type { Volume } from '../../../core/image/volume';
import { mean } from '../../../core/statistics';
import type { Branch } from '../../../core/vessels/branches';
import { nearestOnTubes } from '../../../core/vessels/nearest-on-tree';
import { writeTree } from '../../../workers/io/trees/tree-files';
import { withNoise } from '../variants';
import { foldOf, openCase, readFoldWeights, readVolume, realHearts, trackedOnScan } from './cases';
import { isMain, LANDMARKS, leaksOf, scoreArteries } from './landmarks';
import type { ArteryScore } from './landmarks';

const AGREES_MM = 2;

function crop(volume: Volume): Volume {
  return cropped(volume, paddedBox(volume.grid, { start: [0, 0, 0], end: volume.grid.size }, [-7, -5, -1]));
}

function padded(volume: Volume): Volume {
  const { size } = volume.grid;
  const larger = createVolume(
    subGrid(volume.grid, { start: [-9, -13, -5], end: perAxis((axis) => size[axis] + 4) }),
    Int16Array,
  );
  paste(larger, volume, { start: [9, 13, 5], end: [size[0] + 9, size[1] + 13, size[2] + 5] });
  return larger;
}

/** The share of each main artery's length, in either tree, that the other tree follows. */
function agreement(one: Branch[], other: Branch[]): number {
  const hits = (from: Branch[], to: Branch[]): boolean[] => {
    const onOther = nearestOnTubes(to);
    const main = from.filter(isMain);
    return main.flatMap(({ points }) => evenlySpaced(points, 1)).map((point) => onOther(point).distanceMm < AGREES_MM);
  };
  return mean([...hits(one, other), ...hits(other, one)].map(Number));
}

const namesOf = (branches: Branch[]): string[] => branches.flatMap(({ name }) => name ?? []).sort();
const mainNamesOf = (branches: Branch[]): string[] => namesOf(branches.filter(isMain));
const count = (flags: boolean[]): string => `${flags.filter(Boolean).length} of ${flags.length}`;

const weights = readFoldWeights();
const arteries: ArteryScore[] = [];
const leaks: boolean[] = [];
const changes = new Map<string, { agreement: number; hasSameMain: boolean; hasSameNames: boolean }[]>();
const { values, positionals: chosen } = parseArgs({
  options: { stability: { type: 'boolean' }, trees: { type: 'string' } },
  allowPositionals: true,
});
for (const folder of realHearts().filter((path) => chosen.length === 0 || chosen.includes(basename(path)))) {
  const name = basename(folder);
  const scoring = weights[foldOf(name)];
  const { volume } = await openCase(folder);
  const tree = await trackedOnScan(volume, { scoring });
  const { branches } = tree;
  if (values.trees) await writeTree(join(values.trees, `${name}.json`), tree);
  const [scores, leaked] = [
    scoreArteries(name, branches),
    leaksOf(name, branches, await readVolume(join(folder, 'labels.nii.gz'))),
  ];
  arteries.push(...scores);
  leaks.push(leaked.length > 0);
  const faults = scores.filter(({ isFollowed }) => !isFollowed).map((score) => `${score.name} ${count(score.hits)}`);
  const misnamed = scores.filter((score) => isMain(score) && !score.isNamed).map((score) => `${score.name} misnamed`);
  console.error(`${name}: ${[...faults, ...misnamed, ...leaked].join(', ')}`);
  if (!values.stability) continue;
  const seeds = LANDMARKS[name].flatMap((vessel) => (['LAD', 'RCA'].includes(vessel.name) ? [vessel.points[1]] : []));
  const variants = {
    '1 HU of noise': () => trackedOnScan(withNoise(volume), { scoring }),
    'A crop': () => trackedOnScan(crop(volume), { scoring }),
    Padding: () => trackedOnScan(padded(volume), { scoring }),
    'One click a tree': () => trackedOnScan(volume, { scoring, seeds }),
  };
  for (const [change, track] of Object.entries(variants)) {
    const other = (await track()).branches;
    const outcome = {
      agreement: agreement(branches, other),
      hasSameMain: mainNamesOf(branches).join() === mainNamesOf(other).join(),
      hasSameNames: namesOf(branches).join() === namesOf(other).join(),
    };
    console.error(`  ${change}: ${JSON.stringify(outcome)}`);
    changes.set(change, [...(changes.get(change) ?? []), outcome]);
  }
}

const [main, side] = [arteries.filter(isMain), arteries.filter((artery) => !isMain(artery))];
console.log(`| Main arteries followed | ${count(main.map(({ isFollowed }) => isFollowed))} |`);
console.log(`| Followed and named | ${count(main.map(({ isFollowed, isNamed }) => isFollowed && isNamed))} |`);
console.log(`| Their landmarks reached | ${count(main.flatMap(({ hits }) => hits))} |`);
console.log(`| Large side branches | ${count(side.map(({ isFollowed }) => isFollowed))} |`);
console.log(`| Hearts with a leak | ${count(leaks)} |`);
for (const [change, all] of changes) {
  const cells = [
    mean(all.map((each) => each.agreement)).toFixed(3),
    count(all.map((each) => each.hasSameMain)),
    count(all.map((each) => each.hasSameNames)),
  ];
  console.log(`| ${change} | ${cells.join(' | ')} |`);
}
// The idle threads would keep the process alive.
process.exit();
