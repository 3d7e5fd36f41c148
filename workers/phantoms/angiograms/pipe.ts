import { PATIENT_AXES } from '../../../core/geometry/grid';
import type { Grid } from '../../../core/geometry/grid';
import { patientPoint, perAxis } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { createMask } from '../../../core/image/mask';
import { createVolume } from '../../../core/image/volume';
import { seededRandom } from '../../../core/random';
import type { Random } from '../../../core/random';
import type { Phantom, PhantomOptions } from '../phantom';
import { bSpline, overTube } from './tubes';

export interface PipeOptions extends PhantomOptions {
  straight?: boolean;
  profile?: 'parabolic' | 'flat';
}

const PEAK = 255;
const CONTROL_POINTS = 6;

/** Control points that advance along a random axis, so that the pipe winds but never meets itself. */
function windingCourse(extent: Vec3, { between, uniform }: Random): Vec3[] {
  const forward = Math.floor(3 * uniform());
  return Array.from({ length: CONTROL_POINTS }, (_, n) =>
    perAxis((axis) => extent[axis] * (axis === forward ? 0.08 + (0.84 * n) / (CONTROL_POINTS - 1) : between(0.1, 0.9))),
  );
}

/** The paper's pipes. The signal-to-noise ratio is the peak over the noise's standard deviation. */
export function renderPipe({
  straight = false,
  profile = 'parabolic',
  seed = 1,
  snr = 5,
  ...options
}: PipeOptions): Phantom {
  const {
    size = straight ? [100, 21, 21] : [128, 128, 128],
    spacing = [1, 1, 1],
    radiusMm = straight ? 4.5 : 5,
  } = options;
  const grid: Grid = { size, spacing, origin: patientPoint(0, 0, 0), axes: PATIENT_AXES };
  const extent = perAxis((axis) => (size[axis] - 1) * spacing[axis]);
  const random = seededRandom(seed);
  const points = straight
    ? [0, 0.5, 1].map((share) => patientPoint(share * extent[0], extent[1] / 2, extent[2] / 2))
    : bSpline(windingCourse(extent, random), Math.min(...spacing));
  const [volume, truth] = [createVolume(grid, Float32Array), createMask(grid)];
  const { voxels } = volume;
  overTube(grid, { points, radii: points.map(() => radiusMm) }, 0, (offset, distanceMm) => {
    voxels[offset] = Math.max(voxels[offset], profile === 'flat' ? PEAK : PEAK * (1 - (distanceMm / radiusMm) ** 2));
    truth.voxels[offset] = 1;
  });
  for (let offset = 0; offset < voxels.length; offset++) voxels[offset] += (PEAK / snr) * random.normal();
  const description = `Pipe of radius ${radiusMm} mm`;
  return { volume, truth, modality: 'MR', description, facts: { clicks: [points[points.length >> 1]] } };
}
