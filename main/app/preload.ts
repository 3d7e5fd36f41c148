import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { CHANNELS } from '../../core/contract/channels';
import type { Bridge, DesktopEvent } from '../../core/contract/desktop';

declare const window: { postMessage: (message: string, origin: string, ports: unknown[]) => void };

const bridge: Bridge<File> = {
  call: (name, input) => ipcRenderer.invoke(CHANNELS.call, name, input),
  onEvent: (listener) => void ipcRenderer.on(CHANNELS.event, (_, event: DesktopEvent) => listener(event)),
  chooseDropped: (file) => ipcRenderer.invoke(CHANNELS.dropped, webUtils.getPathForFile(file)),
};

contextBridge.exposeInMainWorld('ostium', bridge);

// A port cannot cross the bridge, so it is posted to the page.
ipcRenderer.on(CHANNELS.enginePort, ({ ports }) => window.postMessage(CHANNELS.enginePort, '/', ports));
