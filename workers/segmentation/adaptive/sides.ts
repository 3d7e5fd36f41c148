import type { Vec3 } from '../../../core/geometry/vec3';
import type { Sampler } from '../../../core/image/sampler';

/** What the image falls to round a line, by the lowest value on each of a fan of rays across it. */
export interface Sides {
  brightest: number;
  /** The brightest that is not beside `brightest`: a branch has one bright side, a sheet two. */
  second: number;
  typical: number;
  /** The typical side again, with the rays followed until the vessel's blur has died away. */
  surround: number;
  /** Whether some rays left the image at once, and so don't count. */
  cut: boolean;
}

const RAYS = 12;
const LEAST_RAYS = 4;
/** Sides are judged close in, before a curved sheet has bent away from the ray. */
const STOPS_SIGMAS = { near: 2.2, middle: 3.3, far: 5.2 };
const COSINES = Float64Array.from({ length: RAYS }, (_, ray) => Math.cos((2 * Math.PI * ray) / RAYS));
const SINES = Float64Array.from({ length: RAYS }, (_, ray) => Math.sin((2 * Math.PI * ray) / RAYS));

const floors = new Float64Array(RAYS);
const [nearInOrder, farInOrder] = [new Float64Array(RAYS), new Float64Array(RAYS)];

function insertDescending(values: Float64Array, count: number, value: number): void {
  let at = count;
  for (; at > 0 && values[at - 1] < value; at--) values[at] = values[at - 1];
  values[at] = value;
}

/** `u` and `v` span the plane across the line. Outside the image, `sample` gives Infinity. */
export function sidesOf(sample: Sampler, [x, y, z]: Vec3, u: Vec3, v: Vec3, sigmaMm: number): Sides | undefined {
  const { near, middle, far } = STOPS_SIGMAS;
  let count = 0;
  for (let ray = 0; ray < RAYS; ray++) {
    const dx = sigmaMm * (COSINES[ray] * u[0] + SINES[ray] * v[0]);
    const dy = sigmaMm * (COSINES[ray] * u[1] + SINES[ray] * v[1]);
    const dz = sigmaMm * (COSINES[ray] * u[2] + SINES[ray] * v[2]);
    const floor = Math.min(
      sample(x + near * dx, y + near * dy, z + near * dz),
      sample(x + middle * dx, y + middle * dy, z + middle * dz),
    );
    floors[ray] = floor === Infinity ? -Infinity : floor;
    if (floor === Infinity) continue;
    insertDescending(nearInOrder, count, floor);
    insertDescending(farInOrder, count++, Math.min(floor, sample(x + far * dx, y + far * dy, z + far * dz)));
  }
  if (count < LEAST_RAYS) return undefined;
  const top = floors.indexOf(nearInOrder[0]);
  const typical = nearInOrder[(count - 1) >> 1];
  let second = typical;
  for (let turn = 2; turn < RAYS - 1; turn++) second = Math.max(second, floors[(top + turn) % RAYS]);
  return { brightest: nearInOrder[0], second, typical, surround: farInOrder[(count - 1) >> 1], cut: count < RAYS };
}
