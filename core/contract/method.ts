import type * as z from 'zod';
import { fromFailure, toFailure } from '../errors';
import type { Failure } from '../errors';

/** One call between processes. Its input is checked on arrival; `output` only carries a type. */
export interface Method<Input, Output> {
  readonly input: z.ZodType<Input>;
  readonly output?: Output;
}

/** Declares a method, as in `takes(z.object({ id: z.string() })).gives<Mesh>()`. */
export function takes<Input>(input: z.ZodType<Input>): { gives: <Output = void>() => Method<Input, Output> } {
  return { gives: () => ({ input }) };
}

export type Contract = Record<string, Method<unknown, unknown>>;

type InputOf<M> = M extends Method<infer Input, unknown> ? Input : never;
type OutputOf<M> = M extends Method<unknown, infer Output> ? Output : never;

export type Client<C extends Contract> = {
  [Name in keyof C]: (input: InputOf<C[Name]>) => Promise<OutputOf<C[Name]>>;
};

export type Handlers<C extends Contract, Context> = {
  [Name in keyof C]: (input: InputOf<C[Name]>, context: Context) => OutputOf<C[Name]> | Promise<OutputOf<C[Name]>>;
};

export type Reply = { value: unknown } | { failure: Failure };

/** How a method travels: by name, with failures as values so that they keep their kind. */
export type Call = (name: string, input: unknown) => Promise<Reply>;

export async function replyOf(work: () => unknown): Promise<Reply> {
  try {
    return { value: await work() };
  } catch (error) {
    return { failure: toFailure(error) };
  }
}

export function valueOf(reply: Reply): unknown {
  if ('failure' in reply) throw fromFailure(reply.failure);
  return reply.value;
}

/** The serving end: nothing reaches a handler unless the contract names it and its input has the declared shape. */
export function serve<C extends Contract, Context>(
  contract: C,
  handlers: Handlers<C, Context>,
  context: Context,
): Call {
  return (name, input) =>
    replyOf(() => {
      const checked = Object.hasOwn(contract, name) ? contract[name].input.safeParse(input) : undefined;
      if (!checked?.success) throw new Error(`The request "${name}" is unknown or malformed.`);
      return handlers[name](checked.data as never, context);
    });
}

export function clientOf<C extends Contract>(contract: C, call: Call): Client<C> {
  const methods = Object.keys(contract).map((name) => [name, (input: unknown) => call(name, input).then(valueOf)]);
  return Object.fromEntries(methods) as Client<C>;
}
