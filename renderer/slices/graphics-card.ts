import { create } from 'zustand';
import { voxelCount } from '../../core/geometry/grid';
import type { Grid } from '../../core/geometry/grid';
import { attempt } from '../session/notices';
import { useSession } from '../session/store';
import { hasGraphicsCard, LONGEST_TEXTURE_SIDE } from '../views/graphics';
import type { CornerstoneSlices } from './cornerstone-slices';

/** The upload waits for the first slices to show, and for the user to stop stepping through phases. */
const UPLOAD_AFTER_MS = 700;
/** A gigabyte, as the floats that some drivers need. */
const MOST_VOXELS = 2 ** 28;

interface CardState {
  isWanted: boolean;
  /** Null until the open scan is on the card. Meanwhile the processor cuts the slices. */
  slices: CornerstoneSlices | null;
}

export const useCard = create<CardState>(() => ({ isWanted: hasGraphicsCard(), slices: null }));

interface Upload {
  timer: number;
  slices?: CornerstoneSlices;
}

let latest: Upload | undefined;

function fitsOnCard(grid: Grid): boolean {
  return voxelCount(grid) <= MOST_VOXELS && grid.size.every((length) => length > 1 && length <= LONGEST_TEXTURE_SIDE);
}

function uploadAgain(): void {
  clearTimeout(latest?.timer);
  latest?.slices?.dispose();
  latest = undefined;
  useCard.setState({ slices: null });
  const volume = useSession.getState().study?.volume;
  if (!volume || !useCard.getState().isWanted || !fitsOnCard(volume.grid)) return;
  const upload = async (): Promise<void> => {
    const { CornerstoneSlices } = await import('./cornerstone-slices');
    if (latest !== own) return;
    own.slices = new CornerstoneSlices(uploadAgain);
    await own.slices.load(volume);
    if (latest === own) useCard.setState({ slices: own.slices });
  };
  const own: Upload = { timer: setTimeout(() => void attempt(upload), UPLOAD_AFTER_MS) };
  latest = own;
}

useSession.subscribe((now, before) => now.study !== before.study && uploadAgain());
useCard.subscribe((now, before) => now.isWanted !== before.isWanted && uploadAgain());
