import { useEffect } from 'react';
import { create } from 'zustand';
import type { Comparison } from '../../core/contract/comparison';
import { engine } from '../session/engine';
import { useSession } from '../session/store';
import type { Layer, Shape } from '../shell/feature';
import { useShell } from '../shell/shell-state';
import { drawMasks } from '../slices/draw-mask';
import { useOverlay } from '../slices/segmentation-layer';
import { AGREEMENT_COLORS, useComparison } from './comparison-state';
import { useLiveComparisons } from './live-comparison';
import { askedAtRest } from './use-scores';

const { agreed, missed, extra } = AGREEMENT_COLORS;
const FILL_OPACITY = 0.45;

const useShown = create<{ request?: Comparison; shapes: Shape[] }>(() => ({ shapes: [] }));

const useSurfaces = askedAtRest(async (request): Promise<Shape[]> => {
  const meshes = await engine.agreementSurfaces(request);
  return (['agreed', 'missed', 'extra'] as const)
    .map((part) => ({ mesh: meshes[part], color: AGREEMENT_COLORS[part] }))
    .filter(({ mesh }) => mesh.triangles.length > 0);
});

/** While the user compares, or corrects against a chosen reference, three colours stand in for the segmentations. */
export function AgreementDisplay(): null {
  const panel = useShell((state) => state.panel);
  const isWanted = useComparison(
    ({ showsAgreement, referenceId }) =>
      showsAgreement && (panel === 'Compare' || (panel === 'Edit' && referenceId !== null)),
  );
  const isOverlayShown = useOverlay((state) => state.isShown);
  const live = useLiveComparisons(({ chosen }) => (isWanted && isOverlayShown ? chosen : undefined));
  const segmentations = useSession((state) => state.work.segmentations);
  const { value: shapes } = useSurfaces(live);
  const isShown = live !== undefined;
  useEffect(() => useShown.setState({ request: live?.request, shapes: shapes ?? [] }), [live, shapes]);
  // Other segmentations would cover the three colours, or be taken for one of them.
  useEffect(
    () => useOverlay.setState({ replacedIds: isShown ? segmentations.map(({ id }) => id) : [] }),
    [isShown, segmentations],
  );
  return null;
}

export const agreementLayer: Layer = {
  stores: [useShown],
  shapes: () => useShown.getState().shapes,
  drawSlice(context, view) {
    const { request } = useShown.getState();
    const { masks } = useSession.getState();
    if (!request || !(request.resultId in masks && request.referenceId in masks)) return;
    drawMasks(
      context,
      view,
      [masks[request.resultId], masks[request.referenceId]],
      [extra, missed, agreed],
      FILL_OPACITY,
    );
  },
};
