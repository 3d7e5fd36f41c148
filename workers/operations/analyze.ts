import { readOf } from '../../core/cardiac/read';
import type { Read } from '../../core/cardiac/read';
import { NO_REVIEW } from '../../core/cardiac/review';
import type { ReportedCalcium, Review } from '../../core/cardiac/review';
import { DICOM_RESULT_KINDS } from '../../core/export/dicom-results';
import { formatOf, REPORT_FORMATS, SEGMENT_FORMATS, STRUCTURED_REPORT_FORMAT } from '../../core/export/formats';
import type { Mask } from '../../core/image/mask';
import { provenanceOf } from '../../core/image/settle-provenance';
import { brightEndWarnings, valueWarnings } from '../../core/image/value-warnings';
import { partOf } from '../runtime/job';
import type { JobContext } from '../runtime/job';
import { HEART_WARNINGS, NO_CORRECTIONS } from '../../core/vessels/analysis';
import type { Corrections } from '../../core/vessels/analysis';
import { carriedBranches, runsAsScanned, toJoined } from '../../core/vessels/joins';
import { nearestOnTubes } from '../../core/vessels/nearest-on-tree';
import type { BranchList } from '../../core/vessels/branches';
import { fromBranches } from '../../core/vessels/tree-building';
import { readTree } from '../io/trees/read-tree';
import { refuseToOverwrite } from '../runtime/files/output';
import { openScan } from '../io/scans/open';
import type { Scan } from '../io/scans/scan';
import { findingOf } from '../cardiac/anatomy/heart';
import { surveyOf } from '../cardiac/anatomy/survey';
import { findingsAsScanned } from '../cardiac/motion/as-scanned';
import { correctMotion } from '../cardiac/motion/correct-motion';
import { nameArteries } from '../cardiac/naming/name-branches';
import { asMask } from '../vessels/centrelines/as-mask';
import { lumenVoxels } from '../vessels/lumen/lumen-voxels';
import type { ReportContents, ReportedComparison } from '../reports/contents';
import { figuresOf } from '../reports/figures';
import type { Figures } from '../reports/figures';
import { writeReport } from '../reports/write-report';
import { measureTree } from './measure-tree';
import { exportSegments, resultSegment } from './export-segments';
import type { ResultSegment } from './export-segments';

export interface AnalyzeRequest {
  input: string;
  tree: string;
  series?: number;
  output?: string;
  csv?: string;
  sections?: string;
  report?: string;
  sr?: string;
  dicom?: string;
  patientDetails?: boolean;
  reference?: string;
  acceptOtherFrame?: boolean;
}

export type AnalyzeResult = Figures;

export interface ReportInput extends Pick<
  ReportContents,
  'tree' | 'withPatientDetails' | 'comparisons' | 'provenance'
> {
  corrections: Corrections;
  mask?: Mask;
  review?: Review;
  calcium?: ReportedCalcium | null;
  measurements?: ReportContents['measurements'];
}

/** All that a report holds, in any of its formats. */
export async function reportOn(
  scan: Scan,
  { corrections, mask, review = NO_REVIEW, calcium, measurements = [], ...given }: ReportInput,
  context: JobContext,
): Promise<ReportContents> {
  const analysis = await measureTree(scan.volume, { tree: given.tree, corrections, mask }, context);
  const provenance = provenanceOf(scan.volume);
  const couldBeCt = provenance.modality !== 'MR' && !mask && !asMask(scan.volume);
  const ofValues = couldBeCt ? valueWarnings(provenance) : brightEndWarnings(provenance);
  for (const warning of ofValues) context.warn(warning);
  const warnings = [...(scan.namelessWarnings ?? []), ...ofValues];
  const { volume } = await correctMotion(scan.volume, context);
  const read = readOf(given.tree, analysis, review, calcium);
  return { ...given, volume, series: scan.info, warnings, ...findingsAsScanned(analysis, read), measurements };
}

/** Naming joins branches into whole arteries, but a lesion's `branch` is the one of the user's file in which it lies. */
function withIdsOf(given: BranchList, read: Read): Read {
  const nearest = nearestOnTubes(given.branches);
  const findings = read.findings.map((finding) => {
    const { tube, distanceMm } = nearest(finding.position);
    const own = nearestOnTubes(given.branches.filter(({ id }) => id === finding.branch));
    if (own(finding.position).distanceMm < distanceMm + 1) return finding;
    const branch = given.branches[tube].id;
    return { ...finding, branch, measured: finding.measured && { ...finding.measured, branch } };
  });
  return { ...read, findings };
}

export async function analyzeJob(request: AnalyzeRequest, context: JobContext): Promise<AnalyzeResult> {
  const { input, tree: treePath, series, csv, report, reference, patientDetails = false, acceptOtherFrame } = request;
  const { output, sr, dicom } = request;
  if (sr !== undefined) formatOf(sr, { sr: STRUCTURED_REPORT_FORMAT });
  if (output !== undefined) formatOf(output, SEGMENT_FORMATS);
  for (const table of [csv, request.sections]) if (table !== undefined) formatOf(table, { csv: REPORT_FORMATS.csv });
  if (report !== undefined) formatOf(report, { pdf: REPORT_FORMATS.pdf });
  const given = await readTree(treePath, context.warn);
  const scan = await openScan(input, series, partOf(context, 0, 0.4));
  await refuseToOverwrite(
    [output ?? [], csv ?? [], request.sections ?? [], report ?? [], sr ?? [], dicom ?? []].flat(),
    [treePath, reference ?? treePath, ...scan.files],
  );
  if (dicom !== undefined) await (await import('./dicom-results')).refuseDicomResults(dicom, scan);
  const comparisons: ReportedComparison[] = [];
  if (reference !== undefined) {
    const { compareTreeWith } = await import('./compare-tree');
    comparisons.push(
      await compareTreeWith(reference, fromBranches(given), { scan, acceptOtherFrame }, partOf(context, 0.4, 0.5)),
    );
  }
  const survey = await surveyOf(scan.volume, context);
  const heart = findingOf(survey);
  if (heart !== 'found') context.warn(HEART_WARNINGS[heart]);
  const { joins } = (await correctMotion(scan.volume, partOf(context, 0.5, 0.6))).summary;
  const described: ReportInput = {
    withPatientDetails: patientDetails,
    tree: nameArteries(fromBranches(carriedBranches(given, toJoined(joins))), survey),
    corrections: NO_CORRECTIONS,
    comparisons,
    provenance: [['Centrelines', 'Read from a tree file; unnamed branches were named from their course']],
  };
  const contents = await reportOn(scan, described, partOf(context, 0.6, 0.8));
  const { grid } = scan.volume;
  const lumen = (): ResultSegment[] => [
    resultSegment(
      contents.analysis.quality ? 'Coronary arteries' : 'Vessels',
      runsAsScanned(grid, lumenVoxels(grid, contents.analysis.vessels), joins),
    ),
  ];
  if (dicom) {
    const { writeDicomResults } = await import('./dicom-results');
    const results = { scan, contents, segments: lumen() };
    await writeDicomResults(dicom, results, DICOM_RESULT_KINDS, partOf(context, 0.8, 0.9));
  }
  if (sr) await (await import('./dicom-results')).writeStructuredReport(sr, { scan, contents }, context);
  if (report) await writeReport(report, contents, 'pdf', partOf(context, 0.9, 1));
  if (output) await exportSegments(output, { grid, segments: lumen() }, { scan }, partOf(context, 1, 1));
  const byGivenIds = { ...contents, read: withIdsOf(given, contents.read) };
  if (csv) await writeReport(csv, byGivenIds, 'csv', partOf(context, 1, 1));
  if (request.sections) await writeReport(request.sections, contents, 'sections', partOf(context, 1, 1));
  return figuresOf(byGivenIds);
}
