/** The commands that `ostium batch` can run on a case. */
export const TASKS = ['segment', 'track', 'aneurysm'] as const;

export type Task = (typeof TASKS)[number];
