import { createBirpc } from 'birpc';
import type { BirpcReturn } from 'birpc';
import { CHANNELS } from '../../core/contract/channels';
import { engineContract } from '../../core/contract/engine';
import type { EngineEnd, EngineEvents, WindowEnd } from '../../core/contract/engine';
import { clientOf } from '../../core/contract/method';
import type { Client } from '../../core/contract/method';

type Link = BirpcReturn<EngineEnd, WindowEnd>;

const events = new EventTarget();
let link: Link | undefined;

async function connected(): Promise<Link> {
  while (!link) await new Promise((resolve) => events.addEventListener('connected', resolve, { once: true }));
  return link;
}

window.addEventListener('message', ({ source, data, ports: [port] }) => {
  if (source !== window || data !== CHANNELS.enginePort) return;
  link = createBirpc<EngineEnd, WindowEnd>(
    { emit: (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail })) },
    {
      post: (message) => port.postMessage(message),
      on: (receive) => (port.onmessage = (event) => receive(event.data)),
      timeout: -1,
    },
  );
  events.dispatchEvent(new Event('connected'));
});

/** By the time that a call resolves, the session's store already shows what the call changed. */
export const engine: Client<typeof engineContract> = clientOf(engineContract, async (name, input) =>
  (await connected()).call(name, input),
);

/** Gives the function that stops listening. */
export function onEngineEvent<Name extends keyof EngineEvents>(
  name: Name,
  listener: (payload: EngineEvents[Name]) => void,
): () => void {
  const forward = (event: Event): void => listener((event as CustomEvent<EngineEvents[Name]>).detail);
  events.addEventListener(name, forward);
  return () => events.removeEventListener(name, forward);
}

/** Ends the calls to a dead engine as cancelled. New calls wait for its successor. */
export function dropEngineLink(): void {
  link?.$close(new DOMException('The engine stopped.', 'AbortError'));
  link = undefined;
}
