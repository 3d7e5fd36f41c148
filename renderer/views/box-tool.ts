import { maxIndex } from 'd3-array';
import { boxAround } from '../../core/geometry/box';
import type { PatientBox } from '../../core/geometry/box';
import { dot, lerp, moved, patientPoint, perAxis, subtract } from '../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../core/geometry/vec3';
import type { Action, Drag, Layer, Store, Tool, ViewEvent } from '../shell/feature';
import { chooseTool } from '../shell/shell-state';
import { drawHandle, drawLine, isNear } from './drawing';
import { canvasDistance, depthMm, toCanvas } from './view';
import type { View } from './view';
import { moveCursor } from './view-state';

const SMALLEST_DRAG_PIXELS = 6;
const AXES = [0, 1, 2];

export interface BoxOwner extends Action {
  color: string;
  /** The store behind `get`. While that gives null, nothing is drawn. */
  store: Store;
  get: () => PatientBox | null | undefined;
  /** Called all through a drag. */
  set: (box: PatientBox | null) => void;
}

/** The patient's axis that is nearest to the view's normal. */
function depthAxis({ normal }: View): number {
  return maxIndex(normal, Math.abs);
}

/** The point that lies so far between the box's faces along each axis. */
function within({ min, max }: PatientBox, fractions: Vec3): PatientPoint {
  return patientPoint(...perAxis((axis) => min[axis] + fractions[axis] * (max[axis] - min[axis])));
}

function edgesOf(box: PatientBox): [PatientPoint, PatientPoint][] {
  const corner = (bits: number): PatientPoint =>
    within(
      box,
      perAxis((axis) => (bits >> axis) & 1),
    );
  return AXES.flatMap((axis) =>
    [0, 1, 2, 3, 4, 5, 6, 7]
      .filter((bits) => ((bits >> axis) & 1) === 0)
      .map((bits): [PatientPoint, PatientPoint] => [corner(bits), corner(bits | (1 << axis))]),
  );
}

/** Where the slice cuts the box, in order round it. */
function sectionOf(box: PatientBox, view: View): PatientPoint[] {
  const cuts = edgesOf(box).flatMap(([from, to]) => {
    const [a, b] = [depthMm(view, from), depthMm(view, to)];
    return a * b <= 0 && a !== b ? [lerp(from, to, a / (a - b))] : [];
  });
  const middle = cuts.reduce((mean, cut, n) => lerp(mean, cut, 1 / (n + 1)), view.centre);
  const angleOf = (cut: PatientPoint): number =>
    Math.atan2(dot(subtract(cut, middle), view.down), dot(subtract(cut, middle), view.right));
  return cuts.sort((a, b) => angleOf(a) - angleOf(b));
}

/** A handle for each face that is seen edge on. */
function handlesOf(box: PatientBox, view: View): { at: PatientPoint; axis: number; side: number }[] {
  return AXES.filter((axis) => axis !== depthAxis(view)).flatMap((axis) =>
    [0, 1].map((side) => ({
      axis,
      side,
      at: within(
        box,
        perAxis((other) => (other === axis ? side : 0.5)),
      ),
    })),
  );
}

/** The dragged rectangle, as deep as it is long. */
function boxBetween(from: PatientPoint, to: PatientPoint, view: View): PatientBox {
  const halfDepth = Math.max(...subtract(to, from).map(Math.abs)) / 2;
  const depth = perAxis((axis) => Number(axis === depthAxis(view)));
  const middle = lerp(from, to, 0.5);
  return boxAround([from, to, moved(middle, depth, halfDepth), moved(middle, depth, -halfDepth)]);
}

/** A tool that drags out a box in a slice, and a layer that shows it with handles on its faces. */
export function boxTool({ color, store, get, set, ...action }: BoxOwner): { tool: Tool; layer: Layer } {
  const grab = ({ view, canvas, point: from }: ViewEvent): Drag | undefined => {
    const box = get();
    const handle = box && handlesOf(box, view).find(({ at }) => isNear(toCanvas(view, at), canvas));
    if (!box || !handle) return undefined;
    const axis = perAxis((other) => Number(other === handle.axis));
    const [pulled, fixed] = handle.side ? [box.max, box.min] : [box.min, box.max];
    const onScreen = dot(axis, view.right) ** 2 + dot(axis, view.down) ** 2;
    return {
      move: ({ point }) => set(boxAround([fixed, moved(pulled, axis, dot(subtract(point, from), axis) / onScreen)])),
      cancel: () => set(box),
    };
  };

  const press = (start: ViewEvent): Drag => {
    const before = get() ?? null;
    const isDrag = ({ canvas }: ViewEvent): boolean => canvasDistance(canvas, start.canvas) >= SMALLEST_DRAG_PIXELS;
    return {
      move: (event) => set(isDrag(event) ? boxBetween(start.point, event.point, start.view) : before),
      end(event) {
        if (!isDrag(event)) return;
        moveCursor(lerp(start.point, event.point, 0.5));
        chooseTool();
      },
      cancel: () => set(before),
    };
  };

  const draw = (context: CanvasRenderingContext2D, view: View): void => {
    const box = get();
    if (!box) return;
    const section = view.id === '3d' ? [] : sectionOf(box, view);
    context.globalAlpha = section.length > 0 ? 1 : 0.45;
    for (const line of section.length > 0 ? [[...section, section[0]]] : edgesOf(box)) {
      drawLine(
        context,
        line.map((point) => toCanvas(view, point)),
        color,
        1,
      );
    }
    for (const { at } of handlesOf(box, view)) drawHandle(context, toCanvas(view, at), color);
  };

  const hint = 'Drag a box in a slice, then pull its dots in any view to adjust it.';
  return {
    tool: { ...action, hint, press, yieldsToHandles: true },
    layer: { stores: [store], drawSlice: draw, draw3d: draw, grab },
  };
}
