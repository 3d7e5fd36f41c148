import type { Volume } from '../../core/image/volume';
import { useSession } from '../session/store';
import { viewOf } from '../views/view';
import type { View, ViewId } from '../views/view';
import { openGrid, useViews } from '../views/view-state';
import type { Painter } from '../views/Viewport';
import type { GreyWindow } from '../views/windowing';
import { useCard } from './graphics-card';
import { axisAlong, drawOnLattice, latticeOf } from './lattice';
import type { Lattice } from './lattice';
import { highestValues, interpolatedValues } from './reslice';
import { slicePlace } from './slice-view';

function valuesOf(volume: Volume, view: View, lattice: Lattice, slabMm: number): Float32Array {
  const isOnVoxels = [view.right, view.down].every((direction) => axisAlong(volume.grid, direction) >= 0);
  return isOnVoxels || slabMm > 0 ? highestValues(volume, view, lattice, slabMm) : interpolatedValues(volume, lattice);
}

function greyImage(
  values: Float32Array,
  { columns, rows }: Lattice,
  { low, high }: GreyWindow,
  isInverted: boolean,
): ImageData {
  const image = new ImageData(columns, rows);
  const pixels = new Int32Array(image.data.buffer);
  const [black, scale] = isInverted ? [high, 255 / (low - high)] : [low, 255 / (high - low)];
  for (let cell = 0; cell < values.length; cell++) {
    const grey = values[cell] === -Infinity ? 0 : (values[cell] - black) * scale + 0.5;
    pixels[cell] = ((grey > 0 ? (grey < 255 ? grey | 0 : 255) : 0) * 0x010101) | 0xff000000;
  }
  return image;
}

export function createSlicePainter(id: ViewId, context: CanvasRenderingContext2D): Painter {
  const picture = new OffscreenCanvas(1, 1);
  const pictureContext = picture.getContext('2d', { willReadFrequently: true });
  let cut: { key: string; volume: Volume; values: Float32Array } | undefined;
  let paintedKey = '';
  return {
    viewAt(width, height) {
      const { cameras, cursor } = useViews.getState();
      return viewOf(id, slicePlace(openGrid(), cameras[id], cursor).camera, width, height);
    },
    paint(view) {
      const study = useSession.getState().study;
      const { window, isInverted, slabMm } = useViews.getState();
      const { width, height } = context.canvas;
      const cutKey = JSON.stringify([view, slabMm]);
      const { slices: onCard } = useCard.getState();
      const key = JSON.stringify([cutKey, window, isInverted, study?.id, width, height, onCard !== null]);
      if (!study || key === paintedKey) return;
      paintedKey = key;
      const { volume } = study;
      const lattice = latticeOf(view, volume.grid);
      context.reset();
      context.canvas.dataset.drawnBy = onCard ? 'card' : 'processor';
      if (onCard) return context.drawImage(onCard.draw(view, window, isInverted, slabMm), 0, 0, width, height);
      if (!lattice) return;
      if (cut?.key !== cutKey || cut.volume !== volume)
        cut = { key: cutKey, volume, values: valuesOf(volume, view, lattice, slabMm) };
      Object.assign(picture, { width: lattice.columns, height: lattice.rows });
      pictureContext?.putImageData(greyImage(cut.values, lattice, window, isInverted), 0, 0);
      context.scale(width / view.width, height / view.height);
      drawOnLattice(context, picture, lattice);
    },
    pick: ({ point }) => point,
  };
}
