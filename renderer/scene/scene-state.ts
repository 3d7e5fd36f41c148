import { create } from 'zustand';
import type { PatientBox } from '../../core/geometry/box';
import { useViews } from '../views/view-state';
import { presetTransfer } from './transfer';
import type { Transfer } from './transfer';

interface SceneState {
  transfer: Transfer;
  cropBox: PatientBox | null;
  showsVolume: boolean;
  /** Otherwise the scan hides the surfaces that lie behind it. */
  surfacesInFront: boolean;
}

export const useScene = create<SceneState>(() => ({
  transfer: presetTransfer('CTA', useViews.getState().intensities),
  cropBox: null,
  showsVolume: true,
  surfacesInFront: true,
}));

useViews.subscribe(({ intensities }, before) => {
  if (intensities === before.intensities) return;
  useScene.setState({ transfer: presetTransfer(intensities.isHounsfield ? 'CTA' : 'MRA', intensities), cropBox: null });
});
