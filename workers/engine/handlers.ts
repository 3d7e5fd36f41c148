import type { engineContract } from '../../core/contract/engine';
import type { Handlers } from '../../core/contract/method';
import { measuringHandlers } from './features/measuring';
import { exportHandlers } from './features/export';
import { comparisonHandlers } from './features/comparison';
import { editingHandlers } from './features/editing';
import { studyHandlers } from './features/study';
import type { Session } from './session';

export const engineHandlers: Handlers<typeof engineContract, Session> = {
  ...studyHandlers,
  ...measuringHandlers,
  ...exportHandlers,
  ...editingHandlers,
  ...comparisonHandlers,
};
