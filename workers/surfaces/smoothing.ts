import type { RawSurface } from './marching-cubes';

/** Enough to take out the voxels' steps. The last rounds only settle the volume. */
const SMOOTHING_ROUNDS = 10;
const SETTLING_ROUNDS = 2;
/** How far a vertex goes towards the middle of its neighbours in a round. */
const RELAXATION = 0.5;
/** No vertex strays further along an axis than this, in voxels, so the surface stays on its mask. */
const LEASH_VOXELS = 0.5;
const DIFFUSION_ROUNDS = 2;

/** The triangles around vertex v are (v, next[n], previous[n]) for n from start[v] to start[v + 1]. */
interface Fans {
  start: Uint32Array;
  next: Uint32Array;
  previous: Uint32Array;
}

function fansOf(triangles: Uint32Array, vertices: number): Fans {
  const start = new Uint32Array(vertices + 1);
  for (let n = 0; n < triangles.length; n++) start[triangles[n]]++;
  for (let v = 1; v <= vertices; v++) start[v] += start[v - 1];
  const next = new Uint32Array(triangles.length);
  const previous = new Uint32Array(triangles.length);
  for (let n = 0; n < triangles.length; n++) {
    const first = n - (n % 3);
    const place = --start[triangles[n]];
    next[place] = triangles[first + ((n + 1) % 3)];
    previous[place] = triangles[first + ((n + 2) % 3)];
  }
  return { start, next, previous };
}

class Smoother {
  private readonly fans: Fans;
  private readonly anchors: Float32Array;
  /** The volume's gradient at each vertex: its normal times its share of the area. */
  private readonly gradients: Float32Array;
  private readonly areas: Float32Array;
  private readonly moves: Float32Array;
  /** The volume owed at each vertex, as a thickness over its area. */
  private depths: Float32Array;
  private spare: Float32Array;

  constructor(private readonly surface: RawSurface) {
    const vertices = surface.lostVolume.length;
    this.fans = fansOf(surface.triangles, vertices);
    this.anchors = surface.points.slice();
    [this.gradients, this.moves] = [0, 1].map(() => new Float32Array(3 * vertices));
    [this.areas, this.depths, this.spare] = [0, 1, 2].map(() => new Float32Array(vertices));
  }

  /** Books the volume that the last move swept, and plans a move towards the neighbours. */
  plan(relaxation: number): void {
    const { gradients, moves, areas, depths } = this;
    const { points, lostVolume } = this.surface;
    const { start, next, previous } = this.fans;
    for (let v = 0, x = 0; v < areas.length; v++, x += 3) {
      const px = points[x];
      const py = points[x + 1];
      const pz = points[x + 2];
      let [gx, gy, gz, sumX, sumY, sumZ] = [0, 0, 0, 0, 0, 0];
      for (let n = start[v], end = start[v + 1]; n < end; n++) {
        const a = 3 * next[n];
        const b = 3 * previous[n];
        const ax = points[a] - px;
        const ay = points[a + 1] - py;
        const az = points[a + 2] - pz;
        const bx = points[b] - px;
        const by = points[b + 1] - py;
        const bz = points[b + 2] - pz;
        gx += ay * bz - az * by;
        gy += az * bx - ax * bz;
        gz += ax * by - ay * bx;
        sumX += ax;
        sumY += ay;
        sumZ += az;
      }
      gx /= 6;
      gy /= 6;
      gz /= 6;
      lostVolume[v] -=
        ((gradients[x] + gx) * moves[x] +
          (gradients[x + 1] + gy) * moves[x + 1] +
          (gradients[x + 2] + gz) * moves[x + 2]) /
        2;
      const pull = relaxation / (start[v + 1] - start[v]);
      gradients[x] = gx;
      gradients[x + 1] = gy;
      gradients[x + 2] = gz;
      moves[x] = pull * sumX;
      moves[x + 1] = pull * sumY;
      moves[x + 2] = pull * sumZ;
      areas[v] = Math.sqrt(gx * gx + gy * gy + gz * gz) + 1e-6;
      depths[v] = (lostVolume[v] - pull * (gx * sumX + gy * sumY + gz * sumZ)) / areas[v];
    }
  }

  /** Evens out the owed thickness between neighbours. What one vertex gives, the other takes. */
  diffuse(): void {
    const { areas, depths, spare } = this;
    const { start, next } = this.fans;
    for (let v = 0; v < areas.length; v++) {
      const area = areas[v];
      const depth = depths[v];
      let inflow = 0;
      for (let n = start[v], end = start[v + 1]; n < end; n++) {
        const other = areas[next[n]];
        inflow += ((area * other) / (area + other)) * (depths[next[n]] - depth);
      }
      // Six neighbours of equal area then weigh as much as three times the vertex itself.
      spare[v] = depth + inflow / (4 * area);
      this.surface.lostVolume[v] += inflow / 4;
    }
    [this.depths, this.spare] = [spare, depths];
  }

  /** Makes the planned move, and repays the owed thickness along the normal. */
  move(): void {
    const { gradients, moves, areas, depths, anchors } = this;
    const { points } = this.surface;
    for (let v = 0; v < areas.length; v++) {
      const outward = depths[v] / areas[v];
      for (let x = 3 * v; x < 3 * v + 3; x++) {
        const offset = points[x] + moves[x] + outward * gradients[x] - anchors[x];
        const target =
          anchors[x] + (offset > LEASH_VOXELS ? LEASH_VOXELS : offset < -LEASH_VOXELS ? -LEASH_VOXELS : offset);
        moves[x] = target - points[x];
        points[x] = target;
      }
    }
  }
}

/**
 * Laplacian smoothing, in place, that gives back nearby whatever volume it or marching cubes took away.
 * Plain smoothing would shrink a vessel one voxel wide to a thread.
 */
export function smoothKeepingVolume(surface: RawSurface): void {
  const smoother = new Smoother(surface);
  for (let round = 0; round < SMOOTHING_ROUNDS + SETTLING_ROUNDS; round++) {
    smoother.plan(round < SMOOTHING_ROUNDS ? RELAXATION : 0);
    for (let n = 0; n < DIFFUSION_ROUNDS; n++) smoother.diffuse();
    smoother.move();
  }
}
