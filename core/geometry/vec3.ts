export type Vec3 = readonly [number, number, number];

declare const space: unique symbol;
/** DICOM patient space (LPS), in millimetres. */
export type PatientPoint = Vec3 & { readonly [space]: 'patient' };
/** Voxel indices (i, j, k). Whole numbers are voxel centres. */
export type IndexPoint = Vec3 & { readonly [space]: 'index' };

export function patientPoint(x: number, y: number, z: number): PatientPoint {
  return [x, y, z] as Vec3 as PatientPoint;
}

export function indexPoint(i: number, j: number, k: number): IndexPoint {
  return [i, j, k] as Vec3 as IndexPoint;
}

/** `from + amount * direction`, in the space of `from`. */
export function moved<Point extends Vec3>(from: Point, direction: Vec3, amount = 1): Point {
  return [
    from[0] + amount * direction[0],
    from[1] + amount * direction[1],
    from[2] + amount * direction[2],
  ] as Vec3 as Point;
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function scaled(a: Vec3, factor: number): Vec3 {
  return [a[0] * factor, a[1] * factor, a[2] * factor];
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function norm(a: Vec3): number {
  return Math.sqrt(dot(a, a));
}

export function distance(a: Vec3, b: Vec3): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

/** The zero vector stays zero. */
export function normalized(a: Vec3): Vec3 {
  return scaled(a, 1 / (norm(a) || 1));
}

export function lerp<Point extends Vec3>(from: Point, to: Point, fraction: number): Point {
  return moved(from, subtract(to, from), fraction);
}

/** Two unit vectors that make a right-handed frame (u, v, direction) with the unit vector `direction`. */
export function perpendiculars(direction: Vec3): [u: Vec3, v: Vec3] {
  const u = normalized(cross(Math.abs(direction[0]) < 0.8 ? [1, 0, 0] : [0, 1, 0], direction));
  return [u, cross(direction, u)];
}

/** Builds a vector from a function of the axis number. */
export function perAxis(value: (axis: 0 | 1 | 2) => number): Vec3 {
  return [value(0), value(1), value(2)];
}

/** The eight corners of a box. Bit n of a corner's number is set where it lies at `to` along axis n. */
export function cornersBetween(from: Vec3, to: Vec3): Vec3[] {
  return Array.from({ length: 8 }, (_, corner) => perAxis((axis) => ((corner >> axis) & 1 ? to : from)[axis]));
}
