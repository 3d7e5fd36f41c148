import { InputError } from '../../../core/errors';
import type { SURFACE_FORMATS } from '../../../core/export/formats';
import { union } from '../../../core/image/set-operations';
import { sourceSeriesOf } from '../../dicom-writing/derived-instance';
import type { DicomSource } from '../../formats/scan';
import { buildSurface } from '../../surfaces/build-surface';
import { MESH_ENCODERS } from '../../surfaces/mesh-files';
import type { SegmentSet } from '../sparse-segment';
import { encodeRtstruct } from './rtstruct';
import { encodeSeg } from './seg';

interface Encoding {
  set: SegmentSet;
  format: 'seg' | 'rtstruct' | keyof typeof SURFACE_FORMATS;
  dicom?: DicomSource;
}

/** The bytes of a DICOM or a surface file. Several segments make one surface. */
export function encodeSegmentFile({ set, format, dicom }: Encoding): Uint8Array[] {
  if (format === 'seg') return encodeSeg(set, dicom && sourceSeriesOf(dicom));
  if (format === 'rtstruct') return encodeRtstruct(set, dicom && sourceSeriesOf(dicom));
  const runs = set.segments.map((segment) => segment.runs).reduce(union);
  if (runs.length === 0) throw new InputError('The segmentation is empty, so it has no surface.');
  return MESH_ENCODERS[format](buildSurface({ grid: set.grid, runs }));
}
