import { constants, getPriority, setPriority } from 'node:os';
import type { MessagePort } from 'node:worker_threads';
import { replyOf } from '../../core/contract/method';
import type { Reply } from '../../core/contract/method';
import { callTask } from './subjects';
import type { Subject } from './subjects';

export interface TaskRequest {
  subject: Subject;
  name: string;
  input: unknown;
  events?: MessagePort;
}

// Behind a window, tasks give way to drawing and to the brush. On Linux a priority is a thread's own.
if (process.env.OSTIUM_BEHIND_WINDOW) setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

/** What each thread of the pool runs. */
export default function serveTask({ subject, name, input, events }: TaskRequest): Promise<Reply> {
  return replyOf(() => callTask(subject, name, input, (event) => events?.postMessage(event)));
}
