import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { renewThreads } from '../pool/pool';

/** Long enough for the window to have fetched the next study's voxels. */
const DELAY_MS = 1000;

/** Frees a closed study's volume. Shared buffers put no pressure on V8's collector, so it would not do so itself. */
export function releaseMemory(): void {
  setTimeout(() => {
    setFlagsFromString('--expose-gc');
    (runInNewContext('gc') as () => void)();
    void renewThreads();
  }, DELAY_MS).unref();
}
