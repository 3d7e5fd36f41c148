import { bridge, desktop } from './desktop';
import { dropEngineLink } from './engine';
import { startMirroring } from './mirror';
import { notify } from './notices';
import { openPath, openSeries } from './opening';
import { NO_STUDY, useSession } from './store';

function recoverFromEngineDeath(): void {
  const { study } = useSession.getState();
  dropEngineLink();
  // The study goes too, or it would take edits that the new engine cannot yet apply.
  useSession.setState({ ...NO_STUDY, jobs: [] });
  const outcome = study ? ' Your saved work is being reopened.' : '';
  notify({ kind: 'error', message: `The engine stopped, perhaps for lack of memory, and was restarted.${outcome}` });
  if (study) void openSeries(study.source, study.series.index);
}

/** Connects the window to the other processes. `runCommand` gets the ids of native menu items. */
export function startSession(runCommand: (id: string) => void): void {
  startMirroring();
  bridge.onEvent((event) => {
    if (event.type === 'open') void openPath(event.source);
    else if (event.type === 'command') runCommand(event.id);
    else recoverFromEngineDeath();
  });
  void desktop.windowReady();
}
