import type { Grid } from '../../../core/geometry/grid';
import type { Runs } from '../../../core/image/runs';
import { intersection, union, without } from '../../../core/image/set-operations';
import { dilated } from '../morphology/margins';

const FRINGE_MM = 1;

/** A computed mask changes from `before` to `after`. What the user painted or erased, which `now` shows, stays so. */
export function keepingHandEdits(now: Runs, before: Runs, after: Runs): Runs {
  return without(union(after, without(now, before)), without(before, now));
}

/**
 * The same for a lumen. A stretch that goes takes its fringe with it, since a hollow shell would otherwise be left of
 * one that was widened by hand, or saved by a release that measured it wider.
 */
export function keepingLumenEdits(grid: Grid, now: Runs, before: Runs, after: Runs): Runs {
  const [kept, added] = [keepingHandEdits(now, before, after), without(now, before)];
  if (added.length === 0) return kept;
  const around = (runs: Runs): Runs => dilated(grid, runs, Math.max(FRINGE_MM, ...grid.spacing));
  const fringe = intersection(added, around(without(before, after)));
  return fringe.length === 0 ? kept : without(kept, without(fringe, around(after)));
}
