import { cross, distance, dot, lerp, moved, normalized, subtract } from '../../core/geometry/vec3';
import type { PatientPoint } from '../../core/geometry/vec3';
import type { MeasuredSac, NeckPlane } from '../../core/vessels/aneurysm';
import { useSession } from '../session/store';
import type { Drag, Layer, ViewEvent } from '../shell/feature';
import { shownSegmentations, useOverlay } from '../slices/segmentation-layer';
import { drawHandle, drawLabel, drawLine, isNear } from '../views/drawing';
import { depthMm, rotated, toCanvas } from '../views/view';
import type { CanvasPoint, View } from '../views/view';
import { MEASURE_COLORS, moveNeck, sacsOf, useDraggedNeck } from './aneurysm-state';

/** A sac that is smaller than this on screen has no room for calipers. */
const LEAST_PIXELS = 24;
/** The handle that tilts the neck lies this far beyond the dome, as a share of the height. */
const TILT_HANDLE_HEIGHTS = 1.35;
const LABEL_LINE_PIXELS = 16;

function sacsIn(view: View): MeasuredSac[] {
  const shown = shownSegmentations();
  return sacsOf(useSession.getState()).filter(({ id, calipers, maxDiameterMm }) => {
    const isCut = view.id === '3d' || Math.abs(depthMm(view, lerp(...calipers.height, 0.5))) < 0.75 * maxDiameterMm;
    return isCut && maxDiameterMm / view.mmPerPixel >= LEAST_PIXELS && shown.some((each) => each.id === id);
  });
}

function tiltHandleOf({ centre, normal }: NeckPlane, heightMm: number): PatientPoint {
  return moved(centre, normal, TILT_HANDLE_HEIGHTS * heightMm);
}

/** The neck's outline, carried into the plane `to`. */
function outlineIn({ neck, neckOutline }: MeasuredSac, to: NeckPlane): PatientPoint[] {
  const axis = normalized(cross(neck.normal, to.normal));
  const radians = Math.acos(Math.min(1, dot(neck.normal, to.normal)));
  return neckOutline.map((point) => moved(to.centre, rotated(subtract(point, neck.centre), axis, radians)));
}

/** Calipers are projected onto a slice, since they rarely lie in it. */
function drawSac(context: CanvasRenderingContext2D, view: View, sac: MeasuredSac): void {
  const { dragged } = useDraggedNeck.getState();
  const neck = dragged?.id === sac.id ? dragged.neck : sac.neck;
  const onCanvas = (point: PatientPoint): CanvasPoint => toCanvas(view, point);
  const outline = outlineIn(sac, neck).map(onCanvas);
  drawLine(context, [...outline, outline[0]], MEASURE_COLORS.neck);
  const handles = [neck.centre, tiltHandleOf(neck, sac.heightMm)].map(onCanvas);
  context.setLineDash([2, 4]);
  drawLine(context, handles, MEASURE_COLORS.neck, 1);
  context.setLineDash([]);
  if (neck === sac.neck) {
    const [x, y] = onCanvas(lerp(...sac.calipers.height, 0.5));
    const measures = [
      ['maxDiameter', 'Diameter', sac.maxDiameterMm],
      ['height', 'Height', sac.heightMm],
      ['neck', 'Neck', sac.neckMm],
    ] as const;
    measures.forEach(([name, label, mm], n) => {
      drawLine(context, sac.calipers[name].map(onCanvas), MEASURE_COLORS[name]);
      const at: CanvasPoint = [x + (0.75 * sac.maxDiameterMm) / view.mmPerPixel, y + (n - 3) * LABEL_LINE_PIXELS];
      drawLabel(context, view, `${label} ${mm.toFixed(1)} mm`, at, MEASURE_COLORS[name]);
    });
  }
  for (const handle of handles) drawHandle(context, handle, MEASURE_COLORS.neck);
}

function dragNeck({ id, neck, heightMm }: MeasuredSac, { view, canvas, point: from }: ViewEvent): Drag | undefined {
  const tiltHandle = tiltHandleOf(neck, heightMm);
  const slides = isNear(toCanvas(view, neck.centre), canvas);
  if (!slides && !isNear(toCanvas(view, tiltHandle), canvas)) return undefined;
  const neckAt = ({ point }: ViewEvent): NeckPlane =>
    slides
      ? { ...neck, centre: moved(neck.centre, subtract(point, from)) }
      : { ...neck, normal: normalized(subtract(moved(tiltHandle, subtract(point, from)), neck.centre)) };
  const cancel = (): void => useDraggedNeck.setState({ dragged: null });
  return {
    move: (event) => useDraggedNeck.setState({ dragged: { id, neck: neckAt(event) } }),
    end: (event) => (distance(event.point, from) > 0 ? void moveNeck(id, neckAt(event)) : cancel()),
    cancel,
  };
}

function draw(context: CanvasRenderingContext2D, view: View): void {
  for (const sac of sacsIn(view)) drawSac(context, view, sac);
}

export const aneurysmLayer: Layer = {
  stores: [useDraggedNeck, useOverlay],
  drawSlice: draw,
  draw3d: draw,
  grab: (event) =>
    sacsIn(event.view)
      .map((sac) => dragNeck(sac, event))
      .find(Boolean),
};
