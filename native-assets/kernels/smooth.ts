// Laplacian smoothing of a closed surface that gives back nearby whatever volume it takes away. Plain smoothing
// would shrink a vessel one voxel wide to a thread. Vectors are (x, y, z, 0), and lengths are in voxels.

/** No vertex strays further along an axis, so the surface stays on its mask and opposite sides never meet. */
const LEASH: f32 = 0.49;
/** With six triangles of equal area, a vertex takes two thirds of its neighbours' mean. */
const DIFFUSION: f32 = 1.0 / 6;

let vertexCount: usize;
let triangleCount: usize;

// The caller fills these three. `owed` is the volume that is missing near each vertex.
export let points: usize;
export let triangles: usize;
export let owed: usize;

let anchors: usize;
let moves: usize;
/** The volume's gradient at each vertex, which is its normal times its share of the area. */
let gradients: usize;
/** Sums over the triangles at each vertex: of their doubled areas, and of their corners with a count in lane 3. */
let areaSums: usize;
let cornerSums: usize;
let areas: usize;
/** The volume that the planned move would leave owing, as a thickness over the vertex's area. */
let depths: usize;
let inflows: usize;

/** Call it once on each instance, whose memory starts as zeros. */
export function reserve(vertices: usize, faces: usize): void {
  vertexCount = vertices;
  triangleCount = faces;
  triangles = heap.alloc(12 * faces);
  points = heap.alloc(16 * vertices);
  anchors = heap.alloc(16 * vertices);
  moves = heap.alloc(16 * vertices);
  gradients = heap.alloc(16 * vertices);
  areaSums = heap.alloc(16 * vertices);
  cornerSums = heap.alloc(16 * vertices);
  owed = heap.alloc(4 * vertices);
  areas = heap.alloc(4 * vertices);
  depths = heap.alloc(4 * vertices);
  inflows = heap.alloc(4 * vertices);
}

function turned(a: v128): v128 {
  return v128.shuffle<f32>(a, a, 1, 2, 0, 3);
}

function dot(a: v128, b: v128): f32 {
  const product = f32x4.mul(a, b);
  return f32x4.extract_lane(product, 0) + f32x4.extract_lane(product, 1) + f32x4.extract_lane(product, 2);
}

function scaled(a: v128, factor: f32): v128 {
  return f32x4.mul(a, f32x4.splat(factor));
}

function sumOverTriangles(): void {
  for (let face = triangles, end = triangles + 12 * triangleCount; face < end; face += 12) {
    const a = v128.load(points + (load<usize>(face) << 4));
    const b = v128.load(points + (load<usize>(face, 4) << 4));
    const c = v128.load(points + (load<usize>(face, 8) << 4));
    const u = f32x4.sub(b, a);
    const v = f32x4.sub(c, a);
    const doubledArea = turned(f32x4.sub(f32x4.mul(u, turned(v)), f32x4.mul(turned(u), v)));
    const corners = f32x4.replace_lane(f32x4.add(a, f32x4.add(b, c)), 3, 3);
    for (let corner = face; corner < face + 12; corner += 4) {
      const at = load<usize>(corner) << 4;
      v128.store(areaSums + at, f32x4.add(v128.load(areaSums + at), doubledArea));
      v128.store(cornerSums + at, f32x4.add(v128.load(cornerSums + at), corners));
    }
  }
}

/** Books the volume that the last move swept, and plans a move of `relaxation` of the way to the neighbours' mean. */
function plan(relaxation: f32): void {
  sumOverTriangles();
  for (let n: usize = 0; n < 4 * vertexCount; n += 4) {
    const at = n << 2;
    const gradient = scaled(v128.load(areaSums + at), 1.0 / 6);
    const debt = load<f32>(owed + n) - dot(f32x4.add(v128.load(gradients + at), gradient), v128.load(moves + at)) / 2;
    const corners = v128.load(cornerSums + at);
    const mean = f32x4.replace_lane(scaled(corners, 1 / f32x4.extract_lane(corners, 3)), 3, 0);
    // A third of that mean is the vertex itself.
    const move = scaled(f32x4.sub(mean, v128.load(points + at)), 1.5 * relaxation);
    const area = sqrt<f32>(dot(gradient, gradient)) + 1e-6;
    store<f32>(owed + n, debt);
    store<f32>(areas + n, area);
    store<f32>(depths + n, (debt - dot(gradient, move)) / area);
    v128.store(gradients + at, gradient);
    v128.store(moves + at, move);
    v128.store(areaSums + at, f32x4.splat(0));
    v128.store(cornerSums + at, f32x4.splat(0));
  }
}

/** Evens out the owed thickness within each triangle. What one vertex gives, the others take. */
function diffuse(): void {
  for (let face = triangles, end = triangles + 12 * triangleCount; face < end; face += 12) {
    const a = load<usize>(face) << 2;
    const b = load<usize>(face, 4) << 2;
    const c = load<usize>(face, 8) << 2;
    const least = f32x4.pmin(
      v128.load32_zero(areas + a),
      f32x4.pmin(v128.load32_zero(areas + b), v128.load32_zero(areas + c)),
    );
    const weight = DIFFUSION * f32x4.extract_lane(least, 0);
    const mean = (load<f32>(depths + a) + load<f32>(depths + b) + load<f32>(depths + c)) * (<f32>1.0 / 3);
    store<f32>(inflows + a, load<f32>(inflows + a) + weight * (mean - load<f32>(depths + a)));
    store<f32>(inflows + b, load<f32>(inflows + b) + weight * (mean - load<f32>(depths + b)));
    store<f32>(inflows + c, load<f32>(inflows + c) + weight * (mean - load<f32>(depths + c)));
  }
  for (let n: usize = 0; n < 4 * vertexCount; n += 4) {
    const inflow = load<f32>(inflows + n);
    store<f32>(owed + n, load<f32>(owed + n) + inflow);
    store<f32>(depths + n, load<f32>(depths + n) + inflow / load<f32>(areas + n));
    store<f32>(inflows + n, 0);
  }
}

/** Makes the planned move, and repays the owed thickness along the normal. */
function move(): void {
  for (let n: usize = 0; n < 4 * vertexCount; n += 4) {
    const at = n << 2;
    const point = v128.load(points + at);
    const tie = v128.load(anchors + at);
    const repayment = scaled(v128.load(gradients + at), load<f32>(depths + n) / load<f32>(areas + n));
    const offset = f32x4.add(f32x4.sub(point, tie), f32x4.add(v128.load(moves + at), repayment));
    const target = f32x4.add(tie, f32x4.pmax(f32x4.splat(-LEASH), f32x4.pmin(f32x4.splat(LEASH), offset)));
    v128.store(moves + at, f32x4.sub(target, point));
    v128.store(points + at, target);
  }
}

/** Ties each vertex to where it now is. */
export function anchor(): void {
  memory.copy(anchors, points, 16 * vertexCount);
}

/** One round. With no `relaxation`, it only repays volume. */
export function relax(relaxation: f32): void {
  plan(relaxation);
  diffuse();
  diffuse();
  move();
}
