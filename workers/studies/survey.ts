import { basename, dirname, relative, sep } from 'node:path';
import { group } from 'd3-array';
import type { FoundVolume } from '../../core/contract/library';
import { partOf } from '../../core/job';
import type { JobContext } from '../../core/job';
import { formatCount } from '../../core/limits';
import { readAllHeaders } from '../formats/dicom/find-volumes';
import { planVolumes } from '../formats/dicom/plan-volumes';
import type { VolumePlan } from '../formats/dicom/plan-volumes';
import { VOXEL_FILE_NAME } from '../formats/voxel-files/read-header';
import { runTask } from '../pool/pool';

function commonFolder(paths: string[]): string {
  return [...new Set(paths.map(dirname))].reduce((common, folder) => {
    while (!`${folder}${sep}`.startsWith(`${common}${sep}`) && common !== '.') common = dirname(common);
    return common;
  });
}

function foundInDicom({ info, slices }: VolumePlan, folderOfSeries: Map<string, string>): FoundVolume {
  const { image, frame } = slices[slices.length >> 1];
  return {
    volume: info,
    source: folderOfSeries.get(info.seriesUid) ?? '.',
    preview: image.location.name,
    previewIndex: frame,
  };
}

/** Every volume in and under `root`, from headers alone. Archives are not looked into. */
export async function surveyFolder(root: string, context: JobContext): Promise<FoundVolume[]> {
  context.progress(0, 'Listing files');
  const { files, warnings } = await runTask('formats', 'listFolder', { root, followLinks: true }, context);
  const locations = files.map((path) => ({ path, name: relative(root, path) }));
  const isVoxelFile = ({ path }: { path: string }): boolean =>
    VOXEL_FILE_NAME.test(path) && !basename(path).startsWith('._');
  const headers = await readAllHeaders(
    locations.filter((file) => !isVoxelFile(file)),
    partOf(context, 0, 0.95),
  );
  const voxelFiles = await runTask('studies', 'describeVoxelFiles', locations.filter(isVoxelFile), context);

  // A volume opens with the rest of its series, since its label depends on them.
  const series = group(headers.images, ({ series: { seriesUid } }) => seriesUid);
  const folderOfSeries = new Map(
    [...series].map(([uid, images]) => [uid, commonFolder(images.map(({ location }) => location.name))]),
  );
  const unread = warnings.length + headers.problems.length + voxelFiles.unread;
  if (unread > 0)
    context.warn(`Left out as damaged, in colour or unreadable: ${formatCount(unread)} of the files and folders.`);
  return [...planVolumes(headers).map((plan) => foundInDicom(plan, folderOfSeries)), ...voxelFiles.found];
}
