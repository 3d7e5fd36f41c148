/** Changes to a scan or its tree that should change no grade. */
import { boxAround, indexBoxOf } from '../../../core/geometry/box';
import { distance, moved, scaled } from '../../../core/geometry/vec3';
import { cropped } from '../../../core/image/volume';
import type { Volume } from '../../../core/image/volume';
import type { Lesion, TreeAnalysis } from '../../../core/vessels/analysis';
import { withNoise } from '../variants';
import type { Subject } from './subjects';

/** The same scan, stored with its slices in the other order. */
function flipped(volume: Volume): Volume {
  const { size, spacing, origin, axes } = volume.grid;
  const [voxels, plane] = [volume.voxels.slice(), size[0] * size[1]];
  for (let k = 0; k < size[2]; k++)
    voxels.set(volume.voxels.subarray(k * plane, (k + 1) * plane), (size[2] - 1 - k) * plane);
  const last = moved(origin, axes[2], (size[2] - 1) * spacing[2]);
  return { ...volume, voxels, grid: { size, spacing, origin: last, axes: [axes[0], axes[1], scaled(axes[2], -1)] } };
}

export const CHANGES: Record<string, (subject: Subject) => Subject> = {
  '1 HU of noise': (subject) => ({ ...subject, volume: withNoise(subject.volume) }),
  Crop: (subject) => {
    const box = boxAround(
      subject.tree.segments.flatMap(({ points }) => points),
      12,
    );
    return { ...subject, volume: cropped(subject.volume, indexBoxOf(subject.volume.grid, box)) };
  },
  Flip: (subject) => ({ ...subject, volume: flipped(subject.volume) }),
  'Tree moved by 1.5 mm': ({ tree, ...subject }) => {
    const segments = tree.segments.map((segment) => ({
      ...segment,
      points: segment.points.map((point) => moved(point, [1, -1, 0.5])),
    }));
    return { ...subject, tree: { ...tree, segments } };
  },
};

/** For each lesion of either analysis, by how many points it moved, or NaN if the other has none there. */
export function movesBetween(before: TreeAnalysis, after: TreeAnalysis): number[] {
  const twinOf = (lesion: Lesion, { lesions }: TreeAnalysis): Lesion | undefined =>
    lesions.find(({ position }) => distance(position, lesion.position) < 5);
  return [
    ...before.lesions.map((lesion) =>
      Math.abs(lesion.diameterStenosis - (twinOf(lesion, after)?.diameterStenosis ?? NaN)),
    ),
    ...after.lesions.filter((lesion) => !twinOf(lesion, before)).map(() => NaN),
  ];
}
