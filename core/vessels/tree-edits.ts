import { InputError } from '../errors';
import { arcLengths, nearestOnLine } from '../geometry/polyline';
import { lerp, moved, subtract } from '../geometry/vec3';
import type { PatientPoint } from '../geometry/vec3';
import { childrenOf, lineageOf } from './tree';
import type { Branch, BranchId, VesselTree } from './tree';

/** A dragged point takes at least this much of the line on either side along with it. */
const MIN_DRAG_REACH_MM = 3;

function branchWithPoint(tree: VesselTree, id: BranchId, index: number): Branch {
  const branch = tree.branches.find((candidate) => candidate.id === id);
  if (!branch?.points[index]) throw new InputError('That point is no longer part of the tree.');
  return branch;
}

function withBranch(tree: VesselTree, changed: Branch): VesselTree {
  return { ...tree, branches: tree.branches.map((branch) => (branch.id === changed.id ? changed : branch)) };
}

/** Removes a branch, and every branch that it feeds. */
export function deleteBranch(tree: VesselTree, id: BranchId): VesselTree {
  const isFed = (branch: Branch): boolean => lineageOf(tree, branch.id).some((ancestor) => ancestor.id === id);
  return { ...tree, branches: tree.branches.filter((branch) => !isFed(branch)) };
}

/** Ends a branch at its point `index`, and removes the branches that left it further on. */
export function cutBranch(tree: VesselTree, id: BranchId, index: number): VesselTree {
  const branch = branchWithPoint(tree, id, index);
  if (index === 0) return deleteBranch(tree, id);
  if (index === branch.points.length - 1) return tree;
  const kept = <Value>(values: Value[]): Value[] => values.slice(0, index + 1);
  const cut: Branch = { ...branch, points: kept(branch.points), radii: kept(branch.radii), ending: 'cut by hand' };
  if (branch.confidence) cut.confidence = kept(branch.confidence);
  return childrenOf(tree, id)
    .filter((child) => {
      const { segment, fraction } = nearestOnLine(branch.points, child.points[0]);
      return segment + fraction > index;
    })
    .reduce((rest, child) => deleteBranch(rest, child.id), withBranch(tree, cut));
}

/** `branch` with its point `index` at `to`, and the points near it drawn along. */
function dragged(branch: Branch, index: number, to: PatientPoint): Branch {
  const shift = subtract(to, branch.points[index]);
  const arcs = arcLengths(branch.points);
  const reachMm = Math.max(MIN_DRAG_REACH_MM, 2 * Math.hypot(...shift));
  // A branch stays on its parent, unless its first point is the one that is dragged.
  const reachBackMm = branch.parent === null ? reachMm : Math.min(reachMm, arcs[index]);
  const points = branch.points.map((point, n) => {
    if (n === index) return to;
    const away = Math.abs(arcs[n] - arcs[index]) / (n < index ? reachBackMm : reachMm);
    return away < 1 ? moved(point, shift, (1 + Math.cos(Math.PI * away)) / 2) : point;
  });
  return { ...branch, points };
}

/** Moves a branch's point `index` to `to`. The line bends smoothly, and its side branches stay attached. */
export function moveCentrelinePoint(tree: VesselTree, id: BranchId, index: number, to: PatientPoint): VesselTree {
  const before = branchWithPoint(tree, id, index);
  const after = dragged(before, index, to);
  const shifts = before.points.map((point, n) => subtract(after.points[n], point));
  return childrenOf(tree, id).reduce(
    (edited, child) => {
      const { segment, fraction } = nearestOnLine(before.points, child.points[0]);
      const shift = lerp(shifts[segment], shifts[segment + 1] ?? shifts[segment], fraction);
      return Math.hypot(...shift) > 0
        ? moveCentrelinePoint(edited, child.id, 0, moved(child.points[0], shift))
        : edited;
    },
    withBranch(tree, after),
  );
}
