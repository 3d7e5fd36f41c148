import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import type { Tinypool } from 'tinypool';
import { valueOf } from '../../core/contract/method';
import type { Reply } from '../../core/contract/method';
import { messageOf } from '../../core/errors';
import { takingTurns } from '../../core/turns';
import type { InTurn } from '../../core/turns';
import { builtFile } from '../files/built-file';
import { callTask } from './subjects';
import type { Subject, TasksOf } from './subjects';
import type { TaskRequest } from './thread';

/** How many parts to cut work into so that every core has one. */
export const threadCount: number = Math.max(
  1,
  Math.floor(Number(process.env.OSTIUM_THREADS)) || availableParallelism(),
);

type InputOf<Task> = Task extends (input: infer Input, emit: never) => unknown ? Input : never;
type EventOf<Task> = Task extends (input: never, emit: (event: infer Event) => void) => unknown ? Event : never;
type OutputOf<Task> = Task extends (input: never, emit: never) => infer Output ? Awaited<Output> : never;

export interface TaskOptions<Event> {
  /** Aborting ends the task's thread at once, so tasks need not poll. */
  signal: AbortSignal;
  onEvent?: (event: Event) => void;
}

let pool: Promise<Tinypool> | undefined;
/** Set while tasks stay on this thread. They take turns, since each may use the thread's scratch memory. */
let onThisThread: InTurn | undefined;

/**
 * For a process with no window to keep alive. Starting threads, and compiling the same code on each, takes longer than
 * a small job does. So until `startPool` is called, tasks run on the caller's thread, and cannot be cancelled midway.
 */
export function forgoThreads(): void {
  onThisThread = takingTurns();
}

function threads(): Promise<Tinypool> {
  return (pool ??= import('tinypool').then(
    ({ Tinypool }) =>
      new Tinypool({ filename: builtFile('node/thread.js'), minThreads: threadCount, maxThreads: threadCount }),
  ));
}

/** Starts the threads, for work that is long enough to share. Calling it early hides their start-up. */
export function startPool(): void {
  onThisThread = undefined;
  // A failure to start reaches the first task.
  threads().catch(() => undefined);
}

/** Replaces each thread once it is idle, which frees every volume that it still refers to. */
export async function renewThreads(): Promise<void> {
  await (await pool)?.recycleWorkers();
}

/**
 * Runs the function `name` of `workers/<subject>/tasks.ts` on a thread. Input and output are copied, except for
 * shared arrays. The task's second argument, `emit`, reaches `onEvent`. A task starts no tasks of its own.
 */
export async function runTask<S extends Subject, Name extends keyof TasksOf<S> & string>(
  subject: S,
  name: Name,
  input: InputOf<TasksOf<S>[Name]>,
  { signal, onEvent }: TaskOptions<EventOf<TasksOf<S>[Name]>>,
): Promise<OutputOf<TasksOf<S>[Name]>> {
  signal.throwIfAborted();
  if (onThisThread) {
    const output = onThisThread(() => callTask(subject, name, input, (event) => onEvent?.(event as never)));
    return (await output) as OutputOf<TasksOf<S>[Name]>;
  }
  const started = await threads();
  signal.throwIfAborted();
  const channel = onEvent && new MessageChannel();
  if (onEvent) channel?.port1.on('message', onEvent);
  const request: TaskRequest = { subject, name, input, events: channel?.port2 };
  try {
    const reply = (await started
      .run(request, {
        // A signal of its own, since the pool leaves a listener on each one that it is given.
        signal: AbortSignal.any([signal]),
        transferList: channel && [channel.port2],
      })
      .catch((error: unknown) => {
        signal.throwIfAborted();
        // A task's own failures come back as replies, so this is its thread's death.
        throw new Error(`A worker thread stopped, and its job with it (${messageOf(error)}). Nothing was changed.`);
      })) as Reply;
    // Events travel on their own port and may arrive after the reply.
    for (let late; (late = channel && receiveMessageOnPort(channel.port1));) onEvent?.(late.message as never);
    return valueOf(reply) as OutputOf<TasksOf<S>[Name]>;
  } finally {
    channel?.port1.close();
  }
}
