/** Where a run happens to stop is partly chance, so a vessel is judged on through whatever lines up with its end. */
import { tangentAt } from '../../../core/geometry/polyline';
import { distance, dot, scaled, subtract } from '../../../core/geometry/vec3';
import type { Node, Piece } from './pieces';
import type { Heading } from './selection';

/** Far enough to pass over a vessel that crosses. */
const REACH_MM = 11;

/** The node of another piece that lies most nearly straight ahead of a piece's end, and heads the same way. */
function lookAhead({ node: end, way }: Heading, pieces: readonly Piece[]): Heading | undefined {
  const heading = scaled(
    tangentAt(
      end.piece.map(({ centre }) => centre),
      end.index,
      5,
    ),
    way,
  );
  let [best, bestFit]: [Heading | undefined, number] = [undefined, 0.5];
  for (const piece of pieces) {
    for (let n = 0; n < piece.length && piece !== end.piece; n++) {
      const node = piece[n];
      const mm = distance(node.centre, end.centre);
      // Neighbours are less than a millimetre apart.
      if (mm > REACH_MM) n += Math.floor(mm - REACH_MM);
      const along = dot(heading, node.tangent);
      if (mm > REACH_MM || piece[n + 3 * Math.sign(along)] === undefined) continue;
      const aim = (1 + dot(heading, subtract(node.centre, end.centre))) / (1 + mm);
      const fit = (aim * (1 + Math.abs(along))) / 2 - mm / (4 * REACH_MM);
      if (fit > bestFit) [best, bestFit] = [{ node, way: along > 0 ? 1 : -1 }, fit];
    }
  }
  return best;
}

/** Gives up to `count` nodes that go on from the end of a piece, through as many other pieces as line up. */
export type Continuation = (piece: Piece, way: 1 | -1, count: number) => Node[];

/** The nodes of a piece from a heading on. */
export function nodesFrom({ node: { piece, index }, way }: Heading, count: number): Node[] {
  return way > 0 ? piece.slice(index, index + count) : piece.slice(Math.max(0, index + 1 - count), index + 1).reverse();
}

export function continuationIn(pieces: readonly Piece[]): Continuation {
  const known = new Map<Node, Heading | undefined>();
  const beyond: Continuation = (piece, way, count) => {
    if (count <= 0) return [];
    const node = piece[way > 0 ? piece.length - 1 : 0];
    if (!known.has(node)) known.set(node, lookAhead({ node, way }, pieces));
    const next = known.get(node);
    const nodes = next ? nodesFrom(next, count) : [];
    return next ? [...nodes, ...beyond(next.node.piece, next.way, count - nodes.length)] : nodes;
  };
  return beyond;
}
