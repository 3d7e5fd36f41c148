import type { Grid } from '../geometry/grid';

/** What the headers say of one volume. Text that a file lacks is ''. */
export interface SeriesInfo extends Grid {
  /** Its place among the volumes of the input, from 0: what `--series` takes. */
  index: number;
  /** DICOM's code, such as CT or MR; '' for formats that have none. */
  modality: string;
  patientName: string;
  patientId: string;
  studyUid: string;
  studyDate: string;
  studyDescription: string;
  seriesUid: string;
  description: string;
  /** What tells it from the other volumes of its series, such as "75% R-R" or "Echo 2". */
  label: string;
  frameOfReferenceUid: string;
  /** MONOCHROME1: the values are as stored, and a view shows them inverted. */
  lowValuesAreWhite?: boolean;
  warnings: string[];
}
