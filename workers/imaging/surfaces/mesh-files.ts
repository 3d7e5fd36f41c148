import { InputError } from '../../../core/errors';
import type { SurfaceFormat } from '../../../core/export/formats';
import type { SurfaceSummary } from '../../../core/export/surface';
import type { Mesh } from '../../../core/geometry/mesh';
import { sharedArray } from '../../../core/image/volume';
import { formatCount } from '../../../core/limits';
import { buildSurface } from './build-surface';
import type { SurfaceSource } from './build-surface';
import { decimated } from './decimation';
import { withOpenEnds } from './open-ends';
import type { VesselEnd } from './vessel-ends';
import { encodeVtp } from './vtp';

/** 3D Slicer reads the coordinate system from this comment. */
const COMMENT = 'Ostium surface in millimetres. SPACE=LPS';
const STL_HEADER_BYTES = 84;
const STL_TRIANGLE_BYTES = 50;
const PLY_TRIANGLE_BYTES = 13;

/** The normal and the corners, which begin at `a`, `b` and `c` of `points`. It allocates nothing. */
function putFacet(view: DataView, offset: number, points: Float32Array, a: number, b: number, c: number): void {
  const ux = points[b] - points[a];
  const uy = points[b + 1] - points[a + 1];
  const uz = points[b + 2] - points[a + 2];
  const vx = points[c] - points[a];
  const vy = points[c + 1] - points[a + 1];
  const vz = points[c + 2] - points[a + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  view.setFloat32(offset, x / length, true);
  view.setFloat32(offset + 4, y / length, true);
  view.setFloat32(offset + 8, z / length, true);
  for (let axis = 0, at = offset; axis < 3; axis++, at += 4) {
    view.setFloat32(at + 12, points[a + axis], true);
    view.setFloat32(at + 24, points[b + axis], true);
    view.setFloat32(at + 36, points[c + axis], true);
  }
}

function stl({ points, triangles }: Mesh): Uint8Array[] {
  // Shared, so that it leaves its thread without a copy.
  const bytes = Buffer.from(
    sharedArray(Uint8Array, STL_HEADER_BYTES + (triangles.length / 3) * STL_TRIANGLE_BYTES).buffer,
  );
  bytes.write(COMMENT.padEnd(STL_HEADER_BYTES - 4));
  bytes.writeUInt32LE(triangles.length / 3, STL_HEADER_BYTES - 4);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  for (let n = 0, offset = STL_HEADER_BYTES; n < triangles.length; n += 3, offset += STL_TRIANGLE_BYTES) {
    putFacet(view, offset, points, 3 * triangles[n], 3 * triangles[n + 1], 3 * triangles[n + 2]);
  }
  return [bytes];
}

function ply({ points, triangles }: Mesh): Uint8Array[] {
  const header = [
    'ply',
    'format binary_little_endian 1.0',
    `comment ${COMMENT}`,
    `element vertex ${points.length / 3}`,
    ...['x', 'y', 'z'].map((axis) => `property float ${axis}`),
    `element face ${triangles.length / 3}`,
    'property list uchar int vertex_indices',
    'end_header\n',
  ];
  const faces = new DataView(new ArrayBuffer((triangles.length / 3) * PLY_TRIANGLE_BYTES));
  for (let n = 0, offset = 0; n < triangles.length; n += 3, offset += PLY_TRIANGLE_BYTES) {
    faces.setUint8(offset, 3);
    for (let corner = 0; corner < 3; corner++) faces.setInt32(offset + 1 + 4 * corner, triangles[n + corner], true);
  }
  return [Buffer.from(header.join('\n')), new Uint8Array(points.buffer), new Uint8Array(faces.buffer)];
}

function vtp({ points, triangles }: Mesh): Uint8Array[] {
  const offsets = new Uint32Array(triangles.length / 3).map((_, n) => 3 * (n + 1));
  return encodeVtp({ points, cells: { kind: 'Polys', connectivity: triangles, offsets } });
}

const ENCODERS = { stl, ply, vtp };

export interface SurfaceRequest extends SurfaceSource {
  format: SurfaceFormat;
  decimate?: number;
  /** To be cut open. */
  ends?: VesselEnd[];
}

export function encodeSurface(
  { format, decimate = 0, ends, ...source }: SurfaceRequest,
  warn: (message: string) => void,
): SurfaceSummary & { contents: Uint8Array[] } {
  if (source.runs.length === 0) throw new InputError('The segmentation is empty, so it has no surface.');
  const closed = buildSurface(source);
  const { mesh: whole, ...cuts } = ends
    ? withOpenEnds(closed, source.grid, ends)
    : { mesh: closed, openings: [], closedEnds: [] };
  const wanted = Math.ceil(((1 - decimate) * whole.triangles.length) / 3);
  const mesh = decimate > 0 ? decimated(whole, wanted) : whole;
  const triangles = mesh.triangles.length / 3;
  if (triangles > wanted)
    warn(`The surface keeps ${formatCount(triangles)} triangles, since with fewer it would fold or tear.`);
  return { triangles, ...cuts, contents: ENCODERS[format](mesh) };
}
