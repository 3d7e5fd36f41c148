import { InputError } from '../../core/errors';
import { boxAround, indexBoxOf } from '../../core/geometry/box';
import { offsetAt, toPatient } from '../../core/geometry/grid';
import type { Grid } from '../../core/geometry/grid';
import { indexPoint } from '../../core/geometry/vec3';
import type { PatientPoint } from '../../core/geometry/vec3';
import { appendRun } from '../../core/image/rows';
import type { Runs } from '../../core/image/runs';
import { linearSampler } from '../../core/image/sampler';
import type { Volume } from '../../core/image/volume';
import type { Aneurysm, NeckPlane } from '../../core/vessels/aneurysm';
import { measureSac, sacAbove } from './measure';
import { placedNeck } from './neck';
import { findSac } from './sac';

export interface SacRequest {
  volume: Volume;
  click: PatientPoint;
  /** Where the user has put the neck. What is left out is found. */
  neck?: Partial<NeckPlane>;
}

export interface IsolatedSac {
  aneurysm: Aneurysm;
  /** The sac on the scan's grid. */
  runs: Runs;
}

function runsAboveZero(field: Volume, grid: Grid, { calipers, maxDiameterMm }: Aneurysm): Runs {
  const sample = linearSampler(field, -1);
  const { start, end } = indexBoxOf(grid, boxAround(calipers.maxDiameter, maxDiameterMm));
  const runs: number[] = [];
  for (let k = start[2]; k < end[2]; k++) {
    for (let j = start[1]; j < end[1]; j++) {
      for (let i = start[0]; i < end[0]; i++) {
        const [x, y, z] = toPatient(grid, indexPoint(i, j, k));
        if (sample(x, y, z) > 0) appendRun(runs, i + grid.size[0] * (j + grid.size[1] * k), 1);
      }
    }
  }
  return Uint32Array.from(runs);
}

/** Parts the sac that holds `click` from its parent vessel, and measures it. */
export function isolateSac({ volume, click, neck: placed }: SacRequest): IsolatedSac {
  if (volume.grid.size.includes(1)) throw new InputError('A sac cannot be measured in a single slice.');
  if (offsetAt(volume.grid, click) === undefined) {
    throw new InputError('The click lies outside the volume. Positions are in patient space (LPS), in millimetres.');
  }
  const sac = findSac(volume, click);
  const neck = placedNeck(sac, placed);
  const field = sacAbove(sac, neck);
  const aneurysm = measureSac(sac, neck, field);
  return { aneurysm, runs: runsAboveZero(field, volume.grid, aneurysm) };
}
