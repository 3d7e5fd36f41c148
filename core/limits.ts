import { InputError } from './errors';
import type { Vec3 } from './geometry/vec3';

/** Input past these is refused from its header, before anything is allocated. docs/formats.md lists them. */
export const LIMITS = {
  /** 512 × 512 × 2,000. As 32-bit floats this fills one buffer, which must be under 2 GiB. */
  voxels: 512 * 512 * 2000,
  /** The most that NIfTI can hold. */
  voxelsPerAxis: 32_767,
  /** How many times its acquired voxels a tilted or gapped stack may take once it is resampled. */
  resampledGrowth: 100,
  /** Frames in a DICOM file, and volumes in a 4D file. */
  frames: 100_000,
  /** Files in a folder or a ZIP archive. */
  files: 200_000,
  folderDepth: 32,
  /** Of DICOM sequences. */
  sequenceDepth: 32,
  /** All that precedes the pixels of a DICOM file. Contour files are all header. */
  dicomHeaderBytes: 256 * 2 ** 20,
  textHeaderBytes: 4 * 2 ** 20,
  /** What one ZIP entry or one deflated DICOM file may expand to. */
  expandedFileBytes: 2 ** 30,
  expandedArchiveBytes: 32 * 2 ** 30,
  /** Segments, ROIs or label values in one file. */
  segments: 1000,
  /** Runs of one label along the rows of a mask. */
  maskRuns: 20_000_000,
  /** Of one surface. */
  triangles: 25_000_000,
  /** In one RTSTRUCT. */
  contourPoints: 5_000_000,
  treeFileBytes: 64 * 2 ** 20,
  treeBranches: 1000,
  /** Both coronary trees together are under 2 m long. */
  treeLengthMm: 20_000,
} as const;

export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

/** `name` is what the message calls the volume. */
export function checkVolumeSize(size: Vec3, name: string): void {
  const shape = size.join(' × ');
  if (!size.every((length) => Number.isInteger(length) && length > 0)) {
    throw new InputError(`${name} has an impossible size: ${shape} voxels.`);
  }
  if (size[0] * size[1] * size[2] > LIMITS.voxels || Math.max(...size) > LIMITS.voxelsPerAxis) {
    const limit = `${formatCount(LIMITS.voxels)} voxels, and ${formatCount(LIMITS.voxelsPerAxis)} along an axis`;
    throw new InputError(`${name} is too large: ${shape} voxels. The limit is ${limit}.`);
  }
}
