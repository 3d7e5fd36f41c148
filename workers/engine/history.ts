import type { Runs } from '../../core/image/runs';
import { differingRuns } from '../../core/image/set-operations';
import type { Work } from '../../core/work/work';

const MAX_STEPS = 1000;

/** A difference: the fields that changed, before and after, and the voxels that flipped. */
export interface Step {
  label: string;
  mergeKey?: string;
  before: Partial<Work>;
  after: Partial<Work>;
  toggles: Record<string, Runs>;
}

function merged(first: Step, second: Step): Step {
  const toggles = { ...first.toggles };
  for (const [id, runs] of Object.entries(second.toggles)) {
    toggles[id] = id in toggles ? differingRuns(toggles[id], runs) : runs;
  }
  return {
    ...first,
    before: { ...second.before, ...first.before },
    after: { ...first.after, ...second.after },
    toggles,
  };
}

export class History {
  private readonly done: Step[] = [];
  private undone: Step[] = [];

  get undoLabel(): string | null {
    return this.done.at(-1)?.label ?? null;
  }

  get redoLabel(): string | null {
    return this.undone.at(-1)?.label ?? null;
  }

  record(step: Step): void {
    const last = this.done.at(-1);
    const continuesLast = step.mergeKey !== undefined && last?.mergeKey === step.mergeKey && this.undone.length === 0;
    if (continuesLast) this.done[this.done.length - 1] = merged(last, step);
    else if (this.done.push(step) > MAX_STEPS) this.done.shift();
    this.undone = [];
  }

  stepBack(): Step | undefined {
    const step = this.done.pop();
    if (step) this.undone.push(step);
    return step;
  }

  stepForward(): Step | undefined {
    const step = this.undone.pop();
    if (step) this.done.push(step);
    return step;
  }
}
