import { InputError } from '../../../core/errors';
import type { Grid } from '../../../core/geometry/grid';
import { forEachStretch } from '../../../core/image/rows';
import type { Runs } from '../../../core/image/runs';
import { formatCount, LIMITS } from '../../../core/limits';
import { cellCaseOf } from './cell-table';

/** A surface in voxel indices, with the volume that it has cut off the voxels near each vertex. */
export interface RawSurface {
  /** i, j, k and 0 of each vertex. */
  points: Float32Array;
  triangles: Uint32Array;
  lostVolume: Float32Array;
}

/** Spreads the four bits of a column of voxels to the corners at a cell's lower i. */
const COLUMN_CORNERS = Array.from({ length: 16 }, (_, n) => (n & 1) | ((n & 2) << 1) | ((n & 4) << 2) | ((n & 8) << 3));

/** Where each row passes into and out of the mask. Rows count from a border of empty ones around the grid. */
interface Rows {
  crossings: number[];
  rowStart: Uint32Array;
}

function crossingsByRow(grid: Grid, runs: Runs): Rows {
  const [, height, depth] = grid.size;
  const crossings: number[] = [];
  const rowStart = new Uint32Array((height + 2) * (depth + 2) + 1);
  forEachStretch(grid, runs, (from, to, j, k) => {
    crossings.push(from, to);
    rowStart[j + 2 + (height + 2) * (k + 1)] += 2;
  });
  for (let row = 1; row < rowStart.length; row++) rowStart[row] += rowStart[row - 1];
  return { crossings, rowStart };
}

/** Visits the cells that the surface passes through, by their lowest corner, without looking at any other. */
function forEachCutCell(
  grid: Grid,
  { crossings, rowStart }: Rows,
  visit: (i: number, j: number, k: number, corners: number) => void,
): void {
  const [width, height, depth] = grid.size;
  const rowSteps = [0, 1, height + 2, height + 3];
  const cursors = new Uint32Array(4);
  for (let k = -1; k < depth; k++) {
    for (let j = -1; j < height; j++) {
      const row = j + 1 + (height + 2) * (k + 1);
      if (rowStart[row] === rowStart[row + 2] && rowStart[row + height + 2] === rowStart[row + height + 4]) continue;
      for (let n = 0; n < 4; n++) cursors[n] = rowStart[row + rowSteps[n]];
      for (let i = 0, column = 0; ;) {
        let change = width + 1;
        for (let n = 0; n < 4; n++) {
          if (cursors[n] < rowStart[row + rowSteps[n] + 1]) change = Math.min(change, crossings[cursors[n]]);
        }
        if (change > width) break;
        if (column !== 0 && column !== 15) for (; i < change - 1; i++) visit(i, j, k, 3 * COLUMN_CORNERS[column]);
        const before = column;
        for (let n = 0; n < 4; n++) {
          const end = rowStart[row + rowSteps[n] + 1];
          for (; cursors[n] < end && crossings[cursors[n]] === change; cursors[n]++) column ^= 1 << n;
        }
        visit(change - 1, j, k, COLUMN_CORNERS[before] | (COLUMN_CORNERS[column] << 1));
        i = change;
      }
    }
  }
}

/** A closed manifold surface with one vertex in the middle of each voxel face between inside and outside. */
export function marchingCubes(grid: Grid, runs: Runs): RawSurface {
  const [width, height, depth] = grid.size;
  const rows = crossingsByRow(grid, runs);
  let [vertexCount, cornerCount] = [0, 0];
  forEachCutCell(grid, rows, (_i, _j, _k, corners) => {
    // Four cells meet at each vertex.
    vertexCount += cellCaseOf(corners).edges.length / 4;
    cornerCount += cellCaseOf(corners).triangles.length;
  });
  if (cornerCount > 3 * LIMITS.triangles) {
    throw new InputError(
      `The segmentation is too ragged: its surface has over ${formatCount(LIMITS.triangles)} triangles.`,
    );
  }
  const points = new Float32Array(4 * vertexCount);
  const triangles = new Uint32Array(cornerCount);
  const lostVolume = new Float32Array(vertexCount);
  // The vertex on each edge of two planes of voxels, plus one. Entries up to `oldestLive` are of earlier planes.
  const edgeVertices = new Uint32Array(2 * 3 * (width + 2) * (height + 2));
  const cellVertices = new Uint32Array(24);
  const firstOfLayer = new Uint32Array(depth + 3);
  let [layer, vertices, written] = [-3, 0, 0];
  forEachCutCell(grid, rows, (i, j, k, corners) => {
    while (layer < k) firstOfLayer[++layer + 2] = vertices;
    const cell = cellCaseOf(corners);
    for (let n = 0; n < cell.edges.length; n++) {
      const edge = cell.edges[n];
      const corner = (edge / 3) | 0;
      const axis = edge - 3 * corner;
      const x = i + (corner & 1);
      const y = j + ((corner >> 1) & 1);
      const z = k + (corner >> 2);
      const slot = axis + 3 * (x + 1 + (width + 2) * (y + 1 + (height + 2) * (z & 1)));
      const oldestLive = firstOfLayer[z + 1];
      if (edgeVertices[slot] <= oldestLive) {
        points[4 * vertices] = x;
        points[4 * vertices + 1] = y;
        points[4 * vertices + 2] = z;
        points[4 * vertices + axis] += 0.5;
        edgeVertices[slot] = ++vertices;
      }
      cellVertices[edge] = edgeVertices[slot] - 1;
      lostVolume[cellVertices[edge]] += cell.lostVolume / cell.edges.length;
    }
    for (let n = 0; n < cell.triangles.length; n++) triangles[written++] = cellVertices[cell.triangles[n]];
  });
  return { points, triangles, lostVolume };
}
