import type { BranchId } from './tree';

export function branchLabel(name: string | null, id: BranchId): string {
  return name || `Branch ${id}`;
}
