import { Lasso, Pentagon, Scissors } from 'lucide-react';
import { create } from 'zustand';
import { moved } from '../../core/geometry/vec3';
import type { PatientPoint } from '../../core/geometry/vec3';
import type { Drag, Layer, Tool, ViewEvent } from '../shell/feature';
import { useShell } from '../shell/shell-state';
import { TEXT_COLOR, drawHandle, drawLine, isNear } from '../views/drawing';
import { canvasDistance, depthMm, toCanvas } from '../views/view';
import type { View } from '../views/view';
import { usePointer } from '../views/view-state';
import { activeSegmentation, applyEdit, drawing, useEditing } from './edit-state';

/** Closer points add nothing to a hand-drawn line, and the second click of a double click is no new corner. */
const LEAST_STEP_PIXELS = 2;

/** The outline in the making, and the last event that added to it. */
const useOutline = create<{ points: PatientPoint[]; latest?: ViewEvent }>(() => ({ points: [] }));

const discard = (): void => useOutline.setState({ points: [], latest: undefined });

function extend(event: ViewEvent): void {
  const { points, latest } = useOutline.getState();
  if (latest?.view.id !== event.view.id) useOutline.setState({ points: [event.point], latest: event });
  else if (canvasDistance(event.canvas, latest.canvas) >= LEAST_STEP_PIXELS) {
    useOutline.setState({ points: [...points, event.point], latest: event });
  }
}

/** The outline goes on the slice that shows at the end, where it is seen. */
function finish(kind: 'contour' | 'scissors', { view, alt }: ViewEvent): void {
  const { normal } = view;
  const outline = useOutline.getState().points.map((point) => moved(point, normal, -depthMm(view, point)));
  discard();
  if (outline.length < 3) return;
  const removesInside = (useEditing.getState().scissorsRemove === 'inside') !== alt;
  void applyEdit(
    kind === 'contour'
      ? { kind, outline, normal, ...drawing(alt) }
      : { kind, outline, normal, remove: removesInside ? 'inside' : 'outside' },
  );
}

const lasso =
  (kind: 'contour' | 'scissors') =>
  (start: ViewEvent): Drag => {
    extend(start);
    return { move: extend, end: (event) => finish(kind, event), cancel: discard };
  };

function addCorner(event: ViewEvent): void {
  const { points, latest } = useOutline.getState();
  const closes =
    points.length >= 3 && latest?.view.id === event.view.id && isNear(event.canvas, toCanvas(event.view, points[0]));
  if (closes) finish('contour', event);
  else extend(event);
}

function polygonKey(key: string): boolean {
  const { points, latest } = useOutline.getState();
  if (!latest) return false;
  if (key === 'Enter' && points.length >= 3) finish('contour', latest);
  else if (key === 'Backspace' && points.length > 1) useOutline.setState({ points: points.slice(0, -1) });
  else if (key === 'Escape' || key === 'Backspace') discard();
  else return false;
  return true;
}

export const outlineTools: Tool[] = [
  {
    id: 'polygon',
    name: 'Polygon',
    icon: Pentagon,
    shortcut: 'P',
    hint: 'Click the corners, then the first one again or Enter. With Alt it erases. Backspace takes a corner back.',
    press: (event) => (addCorner(event), {}),
    doubleClick: (event) => finish('contour', event),
    key: polygonKey,
    leave: discard,
  },
  {
    id: 'freehand',
    name: 'Freehand',
    icon: Lasso,
    shortcut: 'D',
    hint: 'Drag around an area to fill it on this slice, with Alt to erase it.',
    press: lasso('contour'),
    leave: discard,
  },
  {
    id: 'scissors',
    name: 'Scissors',
    icon: Scissors,
    shortcut: 'C',
    inToolbar: true,
    hint: 'Drag around what to cut, in 3D or in a slice. The cut goes through every depth. Alt cuts the other side.',
    press: lasso('scissors'),
    press3d: lasso('scissors'),
    leave: discard,
  },
];

function drawOutline(context: CanvasRenderingContext2D, view: View): void {
  const { points, latest } = useOutline.getState();
  if (latest?.view.id !== view.id) return;
  const { at } = usePointer.getState();
  const { toolId } = useShell.getState();
  const color = (toolId === 'scissors' ? undefined : activeSegmentation()?.color) ?? TEXT_COLOR;
  const corners = points.map((point) => toCanvas(view, point));
  const line = at?.view.id === view.id ? [...corners, at.canvas] : corners;
  drawLine(context, line, color);
  if (toolId === 'polygon') for (const corner of corners) drawHandle(context, corner, color);
  context.setLineDash([4, 4]);
  drawLine(context, [line[line.length - 1], line[0]], color, 1);
}

export const outlineLayer: Layer = { stores: [useOutline], drawSlice: drawOutline, draw3d: drawOutline };
