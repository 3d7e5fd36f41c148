import { cross, lerp, subtract } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';

/**
 * What marching cubes makes of a cell, whose corners are eight voxel centres. Corner c lies at (c & 1, c >> 1 & 1,
 * c >> 2), and bit c of the case's number says that it is inside. Edge 3c + a runs from corner c along axis a.
 */
interface CellCase {
  /** Three edges a triangle; its vertices are their midpoints. */
  triangles: number[];
  /** The same edges, each once. */
  edges: number[];
  /** How much less the triangles enclose than the voxels fill of this cell, in voxels. */
  lostVolume: number;
}

/** Each face's corners, anticlockwise from outside the cell. */
const FACES = [
  [0, 4, 6, 2],
  [1, 3, 7, 5],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
];

/** The inside part of a face, by its corners' bits. Corners on a diagonal are joined. */
const FACE_AREAS = [0, 1, 1, 4, 1, 4, 6, 7, 1, 6, 4, 7, 4, 7, 7, 8].map((eighths) => eighths / 8);

const edgeBetween = (a: number, b: number): number => 3 * (a & b) + Math.log2(a ^ b);
const endsOf = (edge: number): number[] => [Math.floor(edge / 3), Math.floor(edge / 3) | (1 << (edge % 3))];
const cornerAt = (corner: number): Vec3 => [corner & 1, (corner >> 1) & 1, corner >> 2];
const midpointOf = (edge: number): Vec3 => lerp(cornerAt(endsOf(edge)[0]), cornerAt(endsOf(edge)[1]), 0.5);

/** Where the surface crosses the cell's faces. Neighbouring cells cut their shared face alike, so it has no holes. */
function loopsOf(isInside: (corner: number) => boolean): number[][] {
  const next = new Map<number, number>();
  for (const face of FACES) {
    const corner = (n: number): number => face[n & 3];
    for (let n = 0; n < 4; n++) {
      if (!isInside(corner(n)) || isInside(corner(n + 1))) continue;
      // Cutting off the outside corners keeps a vessel that runs diagonally in one piece.
      let last = n + 1;
      while (!isInside(corner(last + 1))) last++;
      next.set(edgeBetween(corner(last), corner(last + 1)), edgeBetween(corner(n), corner(n + 1)));
    }
  }
  const loops: number[][] = [];
  for (const start of next.keys()) {
    const loop = [start];
    for (let edge = next.get(start); edge !== undefined && edge !== start; edge = next.get(edge)) loop.push(edge);
    for (const edge of loop) next.delete(edge);
    loops.push(loop);
  }
  return loops;
}

/**
 * A fan of triangles with no diagonal in a face of the cell, since the neighbouring cell might draw the same diagonal.
 */
function fanOf(loop: number[]): number[] {
  const shareFace = (a: number, b: number): boolean => {
    const [p, q, r, s] = [...endsOf(a), ...endsOf(b)];
    return ((p ^ q) | (p ^ r) | (p ^ s)) !== 0b111;
  };
  const turns = loop.map((_, n) => [...loop.slice(n), ...loop.slice(0, n)]);
  const [apex, ...rim] = turns.filter((turn) => !turn.slice(2, -1).some((edge) => shareFace(turn[0], edge)))[0];
  return rim.slice(1).flatMap((edge, n) => [apex, rim[n], edge]);
}

function cellCase(corners: number): CellCase {
  const isInside = (corner: number): boolean => ((corners >> corner) & 1) === 1;
  const triangles = loopsOf(isInside).flatMap(fanOf);
  // By the divergence theorem, the volume is the flux of (0, 0, z) through the triangles and the top face.
  let enclosed = FACE_AREAS[corners >> 4];
  for (let n = 0; n < triangles.length; n += 3) {
    const [a, b, c] = triangles.slice(n, n + 3).map(midpointOf);
    enclosed += (cross(subtract(b, a), subtract(c, a))[2] * (a[2] + b[2] + c[2])) / 6;
  }
  return {
    triangles,
    edges: [...new Set(triangles)],
    lostVolume: [0, 1, 2, 3, 4, 5, 6, 7].filter(isInside).length / 8 - enclosed,
  };
}

const worked = new Array<CellCase | undefined>(256).fill(undefined);

/** Each case is worked out when it is first met, since a smooth surface has few of them. */
export function cellCaseOf(corners: number): CellCase {
  return (worked[corners] ??= cellCase(corners));
}
