import { InputError } from '../../core/errors';
import { offsetAt } from '../../core/geometry/grid';
import type { PatientPoint } from '../../core/geometry/vec3';
import type { Volume } from '../../core/image/volume';
import type { VesselTree } from '../../core/vessels/tree';
import { nameBranches } from '../measurement/name-branches';
import { aortaCandidates } from './aorta';
import { branchesFrom } from './branches';
import { describePoint, noVesselAt, vesselNear } from './click';
import { follow } from './follow';
import type { Field } from './follow';
import { Growth } from './grow';
import { Network } from './network';
import { refined } from './refine';
import { findRoot } from './root';
import { sceneAround } from './scene';
import { quantile } from '../../core/statistics';

export interface TrackRequest {
  volume: Volume;
  seeds: PatientPoint[];
  existing?: VesselTree;
}

export function growTrees({ volume, seeds, existing }: TrackRequest, emit: (tree: VesselTree) => void): VesselTree {
  let tree: VesselTree = existing ?? { version: 1, branches: [] };
  const network = new Network();
  const aortas = aortaCandidates(volume);
  for (const click of seeds) {
    if (offsetAt(volume.grid, click) === undefined)
      throw new InputError(`The click at ${describePoint(click)} mm is outside the scan.`);
    if (network.covers(click, 1)) continue;
    const scene = sceneAround(volume, click);
    if (aortas.length > 0) scene.blood = aortas[0].level;
    const field: Field = { scene, network, draw: 0 };
    const start = vesselNear(field, click);
    if (!start) throw noVesselAt(field, click);
    const { trunk, aorta } = findRoot(field, start);
    scene.blood =
      aorta?.level ??
      quantile(
        trunk.map(({ level }) => level),
        0.7,
      );
    const growth = new Growth(field, true);
    const trace = follow(field, trunk[trunk.length - 1]);
    const [root] = growth.accept(refined(scene, [...trunk, ...trace.poses.slice(1)]), trace);
    const before = tree.branches;
    const snapshot = (): VesselTree => ({
      version: 1,
      branches: [...before, ...branchesFrom(scene, root, before.length + 1)],
    });
    emit(snapshot());
    Array.from(growth.branches());
    tree = snapshot();
  }
  return nameBranches(tree);
}
