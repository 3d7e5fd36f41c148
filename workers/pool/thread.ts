import type { MessagePort } from 'node:worker_threads';
import { toFailure } from '../../core/errors';
import type { Failure } from '../../core/errors';
import { subjects } from './subjects';
import type { Subject } from './subjects';

export interface TaskRequest {
  subject: Subject;
  name: string;
  input: unknown;
  events?: MessagePort;
}

export type TaskReply = { value: unknown } | { failure: Failure };

type Task = (input: unknown, emit: (event: unknown) => void) => unknown;

/** What each thread of the pool runs. */
export default async function serveTask({ subject, name, input, events }: TaskRequest): Promise<TaskReply> {
  try {
    const tasks = (await subjects[subject]()) as unknown as Record<string, Task>;
    return { value: await tasks[name](input, (event) => events?.postMessage(event)) };
  } catch (error) {
    return { failure: toFailure(error) };
  }
}
