import { boxAround, indexBoxOf } from '../../../../core/geometry/box';
import { indexOfOffset, toPatient } from '../../../../core/geometry/grid';
import { distance, moved } from '../../../../core/geometry/vec3';
import { runsOfBox } from '../../../../core/image/clip';
import { forEachVoxel } from '../../../../core/image/rows';
import { PHANTOM_KINDS } from '../../../../workers/phantoms/kinds';
import { unattended } from '../../../support/context';

/** The sample heart with its contrast taken out, and with balls of calcium in two arteries and on the aortic valve. */
export async function plainHeart(options = {}) {
  const phantom = await PHANTOM_KINDS.heart(options, unattended);
  const { volume, tree } = phantom;
  const enhanced = { grid: volume.grid, voxels: volume.voxels.slice() };
  const { grid, voxels } = volume;
  for (let n = 0; n < voxels.length; n++) if (voxels[n] > 45) voxels[n] = 45;
  const along = (artery: string, share: number) => {
    const { points } = tree!.branches.find(({ name }) => name === artery)!;
    return points[Math.floor(share * points.length)];
  };
  const places = { LAD: along('LAD', 0.2), RCA: along('RCA', 0.3), valve: moved(along('LM', 0), [-12, -4, -12]) };
  for (const centre of Object.values(places)) {
    forEachVoxel(runsOfBox(grid, indexBoxOf(grid, boxAround([centre], 3))), (offset) => {
      if (distance(centre, toPatient(grid, indexOfOffset(grid, offset))) < 2) voxels[offset] = 450;
    });
  }
  // Each ball weighs 4, and its areas add up to its volume over 3 mm.
  return { phantom, volume, enhanced, places, ballScore: (4 * ((4 / 3) * Math.PI * 2 ** 3)) / 3 };
}
