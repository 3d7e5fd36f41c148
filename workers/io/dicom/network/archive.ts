import { InputError } from '../../../../core/errors';
import type { Keyword } from '../writing/attributes';

export type Level = 'STUDY' | 'SERIES' | 'IMAGE';

/** In a query, an attribute that is '' matches anything and is asked for. Several values are joined by backslashes. */
export type Attributes = Partial<Record<Keyword, string>>;

export interface Matches {
  matches: Attributes[];
  /** False if there are more than the limit, or than the archive would give. */
  isComplete: boolean;
}

/** The attribute that tells apart the matches of each level. */
export const UNIQUE_KEYS = {
  STUDY: 'StudyInstanceUID',
  SERIES: 'SeriesInstanceUID',
  IMAGE: 'SOPInstanceUID',
} as const satisfies Record<Level, Keyword>;

export interface Wanted {
  studyUid: string;
  seriesUid: string;
  /** Only these of the series' instances. */
  instanceUids?: string[];
  /** The series' SOP classes, with '' for one that the archive did not tell. */
  sopClassUids: string[];
}

/**
 * Takes one instance as a DICOM file, whose bytes last only for the call. If it fails, the retrieval ends. It calls
 * `acknowledge` before it writes, so that the archive can prepare the next one meanwhile.
 */
export type Receiver = (file: Buffer, acknowledge?: (wasAskedFor: boolean) => void) => void;

export interface OutgoingInstance {
  sopClassUid: string;
  sopInstanceUid: string;
  transferSyntax: string;
  /** Its bytes as they are stored, without the file's meta header. */
  readDataSet: () => Buffer;
}

/** Each reason continues a sentence such as "The archive did not store it: ". */
export type StoreOutcome = { failure?: string; warning?: string };

/** What DIMSE and DICOMweb both offer. Each call ends at once when the job's signal aborts. */
export interface Archive {
  echo: () => Promise<void>;
  find: (level: Level, query: Attributes, limit: number) => Promise<Matches>;
  retrieve: (wanted: Wanted, receive: Receiver) => Promise<void>;
  store: <Instance extends OutgoingInstance>(
    instances: Instance[],
    report: (instance: Instance, outcome: StoreOutcome) => void,
  ) => Promise<void>;
}

/** The archive answered, but did not do all that it was asked to. Another request may still succeed. */
export class Refusal extends InputError {}

export class UnsupportedSyntax extends Refusal {
  constructor(detail: string) {
    super(`The archive holds images in a transfer syntax that Ostium does not support (${detail}).`);
  }
}

/** The most that one instance may take, since it is held in memory. */
export const LARGEST_INSTANCE_BYTES = 2 ** 31 - 1;

export function tooLargeError(): InputError {
  return new InputError('The archive sent an instance of more than 2 GiB, which is the limit.');
}
