import { InputError } from '../../../core/errors';
import type { VoxelArray } from '../../../core/image/volume';
import { storeSamples } from '../samples';
import type { Rescale } from '../samples';
import { parseDicomFile } from './data-set';
import { framesOf } from './frames';
import { withBytes } from './location';
import type { Location } from './location';

interface FileRequest {
  location: Location;
  /** Which frames go to which planes of the volume. */
  frames: { frame: number; plane: number; rescale: Rescale }[];
}

export interface SliceRequest {
  files: FileRequest[];
  pixelsPerSlice: number;
  voxels: VoxelArray;
}

export interface SliceReport {
  /** False if a value is beyond the type of `voxels`. The work then stops. */
  fits: boolean;
  damaged: { plane: number; message: string }[];
}

const SLICES_PER_REPORT = 8;

/** Decodes frames into their planes. `emit` tells of each few that are done. */
export async function readSlices(request: SliceRequest, emit: (slices: number) => void): Promise<SliceReport> {
  const { files, pixelsPerSlice, voxels } = request;
  const report: SliceReport = { fits: true, damaged: [] };
  let done = 0;
  for (const { location, frames } of files) {
    await withBytes(location, async (bytes) => {
      const { rows, columns, decode } = framesOf(parseDicomFile(bytes, location.name), location.name);
      if (rows * columns !== pixelsPerSlice) throw new InputError(`${location.name} changed while it was being read.`);
      for (const { frame, plane, rescale } of frames) {
        try {
          const target = voxels.subarray(plane * pixelsPerSlice, (plane + 1) * pixelsPerSlice);
          report.fits = storeSamples(await decode(frame), rescale, target);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          report.damaged.push({ plane, message: error.message });
        }
        if (!report.fits) return;
        if (++done % SLICES_PER_REPORT === 0) emit(SLICES_PER_REPORT);
      }
    });
    if (!report.fits) break;
  }
  return report;
}
