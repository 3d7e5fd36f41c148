/** Each subject's tasks, loaded by a thread only when it first needs them. */
const subjects = {
  aneurysm: () => import('../aneurysm/tasks'),
  comparison: () => import('../comparison/tasks'),
  contours: () => import('../contours/tasks'),
  editing: () => import('../editing/tasks'),
  formats: () => import('../formats/tasks'),
  measurement: () => import('../measurement/tasks'),
  phantoms: () => import('../phantoms/tasks'),
  report: () => import('../report/tasks'),
  segmentation: () => import('../segmentation/tasks'),
  studies: () => import('../studies/tasks'),
  surfaces: () => import('../surfaces/tasks'),
  tracking: () => import('../tracking/tasks'),
} as const;

export type Subject = keyof typeof subjects;

export type TasksOf<S extends Subject> = Awaited<ReturnType<(typeof subjects)[S]>>;

type Emit = (event: unknown) => void;

/** Runs a task on the calling thread. */
export async function callTask(subject: Subject, name: string, input: unknown, emit: Emit): Promise<unknown> {
  const tasks = (await subjects[subject]()) as unknown as Record<string, (input: unknown, emit: Emit) => unknown>;
  return tasks[name](input, emit);
}
