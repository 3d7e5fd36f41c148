/** A surface in patient space. Triangles wind anticlockwise as seen from outside. */
export interface Mesh {
  /** x, y, z of each vertex. */
  points: Float32Array;
  /** Three vertex numbers a triangle. */
  triangles: Uint32Array;
}
