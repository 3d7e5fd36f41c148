/** What every slow function takes as its last argument. */
export interface JobContext {
  signal: AbortSignal;
  /** `fraction` runs from 0 to 1; `stage` is a few words for the user, such as "Reading slices". */
  progress: (fraction: number, stage: string) => void;
  /** Tells the user of something that did not stop the job. */
  warn: (message: string) => void;
}

/** For callers that show nothing and never cancel. */
export const unattended: JobContext = {
  signal: new AbortController().signal,
  progress: () => undefined,
  warn: () => undefined,
};

/** The context for a step that takes up `from` to `to` of the whole job's progress. */
export function partOf(context: JobContext, from: number, to: number): JobContext {
  return { ...context, progress: (fraction, stage) => context.progress(from + fraction * (to - from), stage) };
}
