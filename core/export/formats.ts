import { InputError } from '../errors';

export interface Format {
  label: string;
  /** The first is the one that a new file gets. */
  extensions: readonly string[];
}

export const MASK_FORMATS = {
  nifti: { label: 'NIfTI', extensions: ['.nii.gz', '.nii'] },
  seg: { label: 'DICOM SEG', extensions: ['.dcm'] },
  rtstruct: { label: 'DICOM RTSTRUCT', extensions: ['.dcm'] },
  slicer: { label: 'Slicer segmentation', extensions: ['.seg.nrrd'] },
  nrrd: { label: 'NRRD', extensions: ['.nrrd'] },
  metaimage: { label: 'MetaImage', extensions: ['.mha', '.mhd'] },
} as const satisfies Record<string, Format>;

export const SURFACE_FORMATS = {
  stl: { label: 'STL', extensions: ['.stl'] },
  ply: { label: 'PLY', extensions: ['.ply'] },
  vtp: { label: 'VTP', extensions: ['.vtp'] },
} as const satisfies Record<string, Format>;

export const SEGMENT_FORMATS = { ...MASK_FORMATS, ...SURFACE_FORMATS };
export type SegmentFormat = keyof typeof SEGMENT_FORMATS;

export const TREE_FORMATS = {
  json: { label: 'JSON', extensions: ['.json'] },
  csv: { label: 'CSV', extensions: ['.csv'] },
  vtp: { label: 'VTP for VMTK', extensions: ['.vtp'] },
  markups: { label: 'Slicer markups', extensions: ['.mrk.json'] },
} as const satisfies Record<string, Format>;
export type TreeFormat = keyof typeof TREE_FORMATS;

export const REPORT_FORMATS = {
  pdf: { label: 'PDF', extensions: ['.pdf'] },
  json: { label: 'JSON', extensions: ['.json'] },
  csv: { label: 'CSV', extensions: ['.csv'] },
} as const satisfies Record<string, Format>;
export type ReportFormat = keyof typeof REPORT_FORMATS;

/** The format that the path's longest known extension names, unless the user has `chosen` one that fits the name. */
export function formatOf<Name extends string>(path: string, formats: Record<Name, Format>, chosen?: Name): Name {
  const known = (Object.keys(formats) as Name[]).flatMap((name) =>
    formats[name].extensions.map((extension) => ({ name, extension })),
  );
  const matches = known
    .filter(({ extension }) => path.toLowerCase().endsWith(extension))
    .sort((a, b) => b.extension.length - a.extension.length);
  if (chosen && (matches.length === 0 || matches.some(({ name }) => name === chosen))) return chosen;
  if (!chosen && matches.length > 0) return matches[0].name;
  const extensions = chosen ? formats[chosen].extensions : [...new Set(known.map(({ extension }) => extension))];
  throw new InputError(
    `Cannot write ${path}: its name must end in ${extensions.length > 1 ? 'one of ' : ''}${extensions.join(', ')}.`,
  );
}
