import { create } from 'zustand';
import type { JobStatus, Source, StudyInfo } from '../../core/contract/study';
import type { Runs } from '../../core/image/runs';
import type { Volume } from '../../core/image/volume';
import { NO_WORK } from '../../core/work/work';
import type { Work } from '../../core/work/work';

export interface OpenStudy extends StudyInfo {
  volume: Volume;
}

/** A segmentation's voxels. Each change makes a new object, around the same `voxels`. */
export interface MaskMirror {
  runs: Runs;
  voxels: Uint8Array;
}

/** The window's mirror of the engine, which alone changes the work. */
export interface SessionState {
  /** Null until all of its voxels have arrived. */
  study: OpenStudy | null;
  /** A source with several volumes, waiting for the user to pick one. */
  choosingFrom: Source | null;
  isOpening: boolean;
  work: Work;
  /** One for each of `work.segmentations`, by id. */
  masks: Record<string, MaskMirror>;
  undoLabel: string | null;
  redoLabel: string | null;
  jobs: JobStatus[];
  /** The segmentation that tools act on: the newest, until the user picks another. */
  activeId: string | null;
  hiddenIds: string[];
}

export const NO_STUDY = {
  study: null,
  work: NO_WORK,
  masks: {},
  undoLabel: null,
  redoLabel: null,
  activeId: null,
  hiddenIds: [],
} satisfies Partial<SessionState>;

export const useSession = create<SessionState>(() => ({
  ...NO_STUDY,
  choosingFrom: null,
  isOpening: false,
  jobs: [],
}));
