import { InputError } from '../../../core/errors';
import { cornersOf, indexRows, voxelCount } from '../../../core/geometry/grid';
import type { Grid } from '../../../core/geometry/grid';
import { cross, dot, moved, norm, normalized, perpendiculars, subtract } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import type { Runs } from '../../../core/image/runs';
import { union } from '../../../core/image/set-operations';
import { checkVolumeSize, LIMITS } from '../../../core/limits';
import { fillPolygons } from './fill';
import { gridSpanning, groupIntoPlanes, landDrawing, planeSpacing, planeToleranceMm } from './planes';
import type { Drawing } from './planes';
import type { Target } from './target';

export type Contour = PatientPoint[];

interface Filling extends Pick<Drawing<Contour>, 'seriesUids' | 'statedSpacingMm'> {
  path: string;
  target: Target;
}

const LEAST_AREA_MM2 = 1e-6;
/** More than rounding can lift a point off its plane. */
const MOST_WARP_MM = 0.25;
const MOST_ORIENTATIONS = 16;

/** The normal, as long as twice the area. */
function areaVector([first, ...rest]: Contour): Vec3 {
  let sum: Vec3 = [0, 0, 0];
  for (let n = 1; n < rest.length; n++) {
    const fan = cross(subtract(rest[n - 1], first), subtract(rest[n], first));
    // Unsigned, so that the lobes of a figure of eight do not cancel.
    sum = moved(sum, fan, dot(sum, fan) < 0 ? -1 : 1);
  }
  return sum;
}

function depthRange(contour: Contour, normal: Vec3): [low: number, high: number] {
  let [low, high] = [Infinity, -Infinity];
  for (const point of contour) {
    low = Math.min(low, dot(point, normal));
    high = Math.max(high, dot(point, normal));
  }
  return [low, high];
}

/** Each segment's contours, by the normal of their planes. The largest go first, since their normals are surest. */
function byOrientation(segments: Contour[][], { path, target }: Filling): Map<Vec3, Contour[][]> {
  const groups = new Map<Vec3, Contour[][]>();
  const all = segments
    .flatMap((contours, segment) => contours.map((contour) => ({ contour, segment, area: areaVector(contour) })))
    .filter(({ area }) => norm(area) > LEAST_AREA_MM2)
    .sort((a, b) => norm(b.area) - norm(a.area));
  for (const { contour, segment, area } of all) {
    const normal = [...groups.keys(), ...target.grid.axes.toReversed(), normalized(area)].find((candidate) => {
      const [low, high] = depthRange(contour, candidate);
      return high - low <= MOST_WARP_MM && Math.abs(dot(normalized(area), candidate)) > Math.SQRT1_2;
    });
    if (normal && !groups.has(normal))
      groups.set(
        normal,
        segments.map(() => []),
      );
    if (!normal || groups.size > MOST_ORIENTATIONS)
      throw new InputError(`The contours of ${path} do not lie on parallel planes.`);
    groups.get(normal)?.[segment].push(contour);
  }
  return groups;
}

function drawContours(contours: Contour[], slice: Grid): Runs {
  const [toI, toJ] = indexRows(slice);
  const [i0, j0] = [dot(toI, slice.origin), dot(toJ, slice.origin)];
  const polygons = contours.map((contour) => {
    const polygon = new Float64Array(2 * contour.length);
    contour.forEach((point, n) => {
      polygon[2 * n] = dot(toI, point) - i0;
      polygon[2 * n + 1] = dot(toJ, point) - j0;
    });
    return polygon;
  });
  return fillPolygons(polygons, slice.size[0], slice.size[1]);
}

/** A grid through the contours' own planes, with pixels of half the target's finest spacing if memory allows. */
function obliqueGrid(drawing: Drawing<Contour>, { path, target }: Filling): Grid {
  const { normal, stacks } = drawing;
  const finestMm = Math.min(...target.grid.spacing);
  const withPixels = (pixelMm: number): Grid =>
    gridSpanning(cornersOf(target.grid), {
      origin: stacks.flat()[0].items[0][0],
      axes: [...perpendiculars(normal), normal],
      spacing: [pixelMm, pixelMm, Math.max(finestMm / 2, planeSpacing(drawing) ?? target.grid.spacing[2])],
    });
  const excess = voxelCount(withPixels(finestMm / 2)) / (LIMITS.voxels / 2);
  const grid = withPixels((finestMm / 2) * Math.sqrt(Math.max(1, excess)));
  checkVolumeSize(grid.size, path);
  return grid;
}

/** The voxels of the target inside each segment's closed contours. */
export function fillContours(segments: Contour[][], filling: Filling): Runs[] {
  const { target, seriesUids, statedSpacingMm } = filling;
  const toleranceMm = planeToleranceMm(target.grid.spacing[2]);
  const parts = [...byOrientation(segments, filling)].map(([normal, contours]) => {
    const depthOf = (contour: Contour): number => depthRange(contour, normal).reduce((low, high) => (low + high) / 2);
    const stacks = contours.map((own) => groupIntoPlanes(own, depthOf, toleranceMm));
    const drawing = { normal, stacks, seriesUids, statedSpacingMm };
    return landDrawing(drawing, target, { ownGrid: () => obliqueGrid(drawing, filling), draw: drawContours });
  });
  return segments.map((_, n) => parts.map((runs) => runs[n]).reduce(union, new Uint32Array()));
}
