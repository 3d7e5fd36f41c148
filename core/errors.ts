/** A failure that the user can act on. Its message is one sentence that names the cause, and no patient detail. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** An error as it crosses a thread or a process, where its class would be lost. */
export interface Failure {
  name: string;
  message: string;
  stack?: string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toFailure(error: unknown): Failure {
  return error instanceof Error
    ? { name: error.name, message: error.message, stack: error.stack }
    : { name: 'Error', message: String(error) };
}

export function fromFailure({ name, message, stack }: Failure): Error {
  return Object.assign(name === 'InputError' ? new InputError(message) : new Error(message), { name, stack });
}

export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === 'AbortError';
}
