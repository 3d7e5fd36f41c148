import { existsSync } from 'node:fs';
import { app } from 'electron';

/** How Linux offers a graphics card: through Mesa, NVIDIA's driver, or Windows' subsystem. */
const CARD_DEVICES = ['/dev/dri/renderD128', '/dev/nvidiactl', '/dev/dxg'];

/** Call it before the app is ready. */
export function chooseGraphics(): void {
  // Virtual desktops have only software graphics, which Chromium would otherwise refuse for WebGL.
  app.commandLine.appendSwitch('ignore-gpu-blocklist');
  // Putting the page together on emulated OpenGL takes several times as long as drawing it, and waits for the 3D view.
  if (process.platform === 'linux' && !CARD_DEVICES.some(existsSync))
    app.commandLine.appendSwitch('disable-gpu-compositing');
  // After a graphics crash Chromium would block WebGL until a restart.
  app.disableDomainBlockingFor3DAPIs();
}
