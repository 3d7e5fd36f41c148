import type { Mesh } from '../../core/geometry/mesh';
import { cross, moved, normalized, perpendiculars, subtract } from '../../core/geometry/vec3';
import type { PatientPoint } from '../../core/geometry/vec3';
import type { Shape } from '../shell/feature';

const TUBE_SIDES = 6;

const tubes = new WeakMap<readonly PatientPoint[], { radiusMm: number; mesh: Mesh }>();

function tubeAlong(line: readonly PatientPoint[], radiusMm: number): Mesh {
  const points = new Float32Array(3 * TUBE_SIDES * line.length);
  const triangles: number[] = [];
  let u = perpendiculars(normalized(subtract(line[1], line[0])))[0];
  line.forEach((centre, ring) => {
    const along = subtract(line[ring + 1] ?? centre, line[ring - 1] ?? centre);
    // Each ring starts from the last one's side, so that the tube does not twist.
    const v = normalized(cross(along, u));
    if (v.some(Boolean)) u = normalized(cross(v, along));
    for (let side = 0; side < TUBE_SIDES; side++) {
      const angle = (2 * Math.PI * side) / TUBE_SIDES;
      const [a, b] = [ring * TUBE_SIDES + side, ring * TUBE_SIDES + ((side + 1) % TUBE_SIDES)];
      points.set(moved(moved(centre, u, radiusMm * Math.cos(angle)), v, radiusMm * Math.sin(angle)), 3 * a);
      if (ring > 0) triangles.push(a - TUBE_SIDES, b - TUBE_SIDES, b, a - TUBE_SIDES, b, a);
    }
  });
  return { points, triangles: Uint32Array.from(triangles) };
}

/** The same object for as long as the shape's geometry is. Undefined for a shape with nothing in it. */
export function meshOf(shape: Shape): Mesh | undefined {
  if ('mesh' in shape) return shape.mesh.triangles.length > 0 ? shape.mesh : undefined;
  const { line, radiusMm } = shape;
  if (line.length < 2) return undefined;
  if (tubes.get(line)?.radiusMm !== radiusMm) tubes.set(line, { radiusMm, mesh: tubeAlong(line, radiusMm) });
  return tubes.get(line)?.mesh;
}

/** Adds each triangle's normal, weighted by its area, to its vertices' normals. The shader makes them unit length. */
export function addNormals({ points, triangles }: Mesh, normals: Float32Array): void {
  for (let n = 0; n < triangles.length; n += 3) {
    const [a, b, c] = [3 * triangles[n], 3 * triangles[n + 1], 3 * triangles[n + 2]];
    for (let axis = 0; axis < 3; axis++) {
      const [p, q] = [(axis + 1) % 3, (axis + 2) % 3];
      const area =
        (points[b + p] - points[a + p]) * (points[c + q] - points[a + q]) -
        (points[b + q] - points[a + q]) * (points[c + p] - points[a + p]);
      normals[a + axis] += area;
      normals[b + axis] += area;
      normals[c + axis] += area;
    }
  }
}
