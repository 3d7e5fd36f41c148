import { formatOf, SURFACE_FORMATS } from '../../core/export/formats';
import type { SurfaceFormat } from '../../core/export/formats';
import { SURFACE_DEFAULTS } from '../../core/export/surface';
import type { SurfaceOptions, SurfaceSummary } from '../../core/export/surface';
import { subGrid } from '../../core/geometry/box';
import type { Grid } from '../../core/geometry/grid';
import type { PatientPoint } from '../../core/geometry/vec3';
import { boundsOfRuns, maskFromRuns } from '../../core/image/mask';
import { croppedRuns, framedBox } from '../../core/image/rows';
import type { Runs } from '../../core/image/runs';
import type { BranchList } from '../../core/vessels/branches';
import { writeSurface } from '../imaging/surfaces/surface';
import { largestPiece } from '../imaging/surfaces/tasks';
import type { JobContext } from '../runtime/job';
import { treeOfMask } from '../vessels/centrelines/tasks';

function centrelinesOf(grid: Grid, runs: Runs, context: JobContext): Promise<BranchList> | undefined {
  const bounds = boundsOfRuns(grid, runs);
  if (!bounds) return undefined;
  context.progress(0.1, 'Finding the centrelines');
  const box = framedBox(bounds);
  return treeOfMask({ mask: maskFromRuns(subGrid(grid, box), croppedRuns(grid, runs, box)) }, context);
}

/** Writes one surface around the voxels. */
export async function exportSurface(
  path: string,
  voxels: { grid: Grid; runs: Runs },
  options: Partial<SurfaceOptions> & { format?: SurfaceFormat; keepClosed?: PatientPoint[] },
  context: JobContext,
): Promise<SurfaceSummary> {
  const format = formatOf(path, SURFACE_FORMATS, options.format);
  const { smoothing, decimate, largest, openEnds } = { ...SURFACE_DEFAULTS, ...options };
  const { grid } = voxels;
  const runs = largest ? await largestPiece(voxels, context) : voxels.runs;
  const centrelines = openEnds ? await centrelinesOf(grid, runs, context) : undefined;
  context.progress(centrelines ? 0.6 : 0.1, 'Making the surface');
  const ends =
    centrelines && (await import('../imaging/surfaces/vessel-ends')).freeEnds(centrelines, options.keepClosed ?? []);
  const summary = await writeSurface(path, { grid, runs, format, smoothing, decimate, ends }, context);
  const { openings, closedEnds } = summary;
  if (closedEnds.length > 0) {
    const all = openings.length + closedEnds.length;
    context.warn(`Of ${all} ends, ${closedEnds.length} stayed closed: a stub or a sac has no place for a square cut.`);
  }
  return summary;
}
