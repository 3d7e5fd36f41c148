import { desktopContract } from '../../core/contract/desktop';
import type { Bridge } from '../../core/contract/desktop';
import { clientOf } from '../../core/contract/method';
import type { Client } from '../../core/contract/method';

export const bridge: Bridge<File> = (window as unknown as { ostium: Bridge<File> }).ostium;

/** The main process: dialogs, the menu and the study library. */
export const desktop: Client<typeof desktopContract> = clientOf(desktopContract, bridge.call);
