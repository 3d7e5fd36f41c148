import { join } from 'node:path';
import { createBirpc } from 'birpc';
import type { BirpcReturn } from 'birpc';
import { app, MessageChannelMain, utilityProcess } from 'electron';
import type { BrowserWindow, UtilityProcess } from 'electron';
import { CHANNELS } from '../../core/contract/channels';
import { engineContract } from '../../core/contract/engine';
import type { EngineEnd, HostEnd } from '../../core/contract/engine';
import { clientOf } from '../../core/contract/method';
import type { Client } from '../../core/contract/method';
import { choose, pathOf } from './chosen-paths';

/** So that an engine that cannot start does not take a whole core trying. */
const RESTART_DELAY_MS = 500;

/** The engine's process, started again whenever it dies. */
export class EngineProcess {
  readonly client: Client<typeof engineContract> = clientOf(engineContract, (name, input) =>
    this.running.link.call(name, input),
  );
  private running: { child: UtilityProcess; link: BirpcReturn<EngineEnd, HostEnd> };
  private isStopping = false;

  constructor(private readonly listeners: { onDeath: () => void; onRestart: () => void }) {
    this.running = this.start();
  }

  /** Gives the window a port of its own, so that voxels never pass through this process. */
  connect(window: BrowserWindow): void {
    const { port1, port2 } = new MessageChannelMain();
    this.running.child.postMessage(null, [port1]);
    window.webContents.postMessage(CHANNELS.enginePort, null, [port2]);
  }

  stop(): void {
    this.isStopping = true;
    this.running.child.kill();
  }

  private start(): EngineProcess['running'] {
    const script = join(app.getAppPath(), 'dist', 'node', 'engine.js');
    const child = utilityProcess.fork(script, [app.getPath('userData')], { serviceName: 'Ostium engine' });
    const link = createBirpc<EngineEnd, HostEnd>(
      { pathOf, offer: (path) => choose(path, 'read') },
      { post: (message) => child.postMessage(message), on: (receive) => child.on('message', receive), timeout: -1 },
    );
    child.once('exit', () => {
      link.$close(new Error('The engine stopped. Try again.'));
      if (this.isStopping) return;
      this.listeners.onDeath();
      setTimeout(() => {
        if (this.isStopping) return;
        this.running = this.start();
        this.listeners.onRestart();
      }, RESTART_DELAY_MS);
    });
    return { child, link };
  }
}
