import type { engineContract } from '../../core/contract/engine';
import type { Handlers } from '../../core/contract/method';
import { studyHandlers } from './features/study';
import type { Session } from './session';

export const engineHandlers: Handlers<typeof engineContract, Session> = {
  ...studyHandlers,
};
