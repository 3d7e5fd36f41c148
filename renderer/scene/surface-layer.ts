import { create } from 'zustand';
import type { Mesh } from '../../core/geometry/mesh';
import type { Runs } from '../../core/image/runs';
import { engine } from '../session/engine';
import { attempt } from '../session/notices';
import { useSession } from '../session/store';
import type { Layer } from '../shell/feature';
import { shownSegmentations, useOverlay } from '../slices/segmentation-layer';
import { openGrid } from '../views/view-state';
import { pause } from './pause';

/** A surface follows once its mask has rested for this long, so that a stroke is not slowed by it. */
const REST_MS = 200;
/** Two masks of one vessel differ by about this, and would otherwise mottle or hide each other. */
const ACTIVE_LEAD_VOXELS = 2;

/** The last surface of each segmentation, and the voxels that it was made from. */
const useSurfaces = create<Record<string, { runs: Runs; mesh?: Mesh } | undefined>>(() => ({}));
let isFetching = false;

async function fetchSurface(id: string, runs: Runs): Promise<void> {
  isFetching = true;
  await pause(REST_MS);
  const isAtRest = useSession.getState().masks[id]?.runs === runs;
  const fetched = isAtRest ? { [id]: { runs, mesh: await attempt(() => engine.surfaceOf({ id })) } } : {};
  isFetching = false;
  useSurfaces.setState(fetched);
}

useSession.subscribe(({ masks }, before) => {
  if (masks === before.masks) return;
  const kept = Object.entries(useSurfaces.getState()).filter(([id]) => masks[id]?.runs.length > 0);
  useSurfaces.setState(Object.fromEntries(kept), true);
});

export const surfaceLayer: Layer = {
  stores: [useSurfaces, useOverlay],
  shapes: () =>
    shownSegmentations().flatMap(({ id, color, mask }) => {
      const known = useSurfaces.getState()[id];
      if (known?.runs !== mask.runs && !isFetching) void fetchSurface(id, mask.runs);
      const leadMm = id === useSession.getState().activeId ? ACTIVE_LEAD_VOXELS * Math.max(...openGrid().spacing) : 0;
      return known?.mesh ? [{ mesh: known.mesh, color, leadMm }] : [];
    }),
};
