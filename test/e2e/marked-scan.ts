import { writeFileSync } from 'node:fs';
import type { Vec3 } from '../../core/geometry/vec3';

/** A bright ball to the patient's left, front and top of a dim body that is centred on the origin. */
export const BALL = { centre: [18, -12, 9] as Vec3, radiusMm: 6, value: 1000 };
const BODY_VALUE = 100;

export interface Storage {
  size: Vec3;
  /** The step in the patient along i, j and k. */
  steps: [Vec3, Vec3, Vec3];
}

const [cos, sin] = [Math.cos(0.2), Math.sin(0.2)];

export const STORAGES = {
  'as a scanner does': {
    size: [81, 71, 41],
    steps: [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1.5],
    ],
  },
  'mirrored, left-handed': {
    size: [81, 71, 41],
    steps: [
      [-1, 0, 0],
      [0, 1, 0],
      [0, 0, 1.5],
    ],
  },
  'sagittally, head first': {
    size: [71, 81, 55],
    steps: [
      [0, -1, 0],
      [0, 0, -0.75],
      [1.5, 0, 0],
    ],
  },
  'obliquely, left-handed': {
    size: [71, 81, 41],
    steps: [
      [-sin, cos, 0],
      [cos, sin, 0],
      [0, 0, 1.5],
    ],
  },
} satisfies Record<string, Storage>;

export function markedValue([x, y, z]: Vec3) {
  const [cx, cy, cz] = BALL.centre;
  if (Math.hypot(x - cx, y - cy, z - cz) <= BALL.radiusMm) return BALL.value;
  return Math.hypot(x / 38, y / 32, z / 28) <= 1 ? BODY_VALUE : 0;
}

/** Writes float NRRD without the project's own geometry, centred on the origin. Several functions make phases. */
export function writeMarkedScan(path: string, { size, steps }: Storage, ...phases: ((point: Vec3) => number)[]) {
  const place = (index: number[]) =>
    [0, 1, 2].map((axis) =>
      steps.reduce((sum, step, n) => sum + step[axis] * (index[n] - (size[n] - 1) / 2), 0),
    ) as unknown as Vec3;
  const count = size[0] * size[1] * size[2];
  const voxels = new Float32Array(count * phases.length).map((_, n) =>
    phases[Math.floor(n / count)](
      place([n % size[0], Math.floor(n / size[0]) % size[1], Math.floor(n / size[0] / size[1]) % size[2]]),
    ),
  );
  const more = (text: string) => (phases.length > 1 ? ` ${text}` : '');
  const header = [
    'NRRD0004',
    'type: float',
    `dimension: ${phases.length > 1 ? 4 : 3}`,
    'space: left-posterior-superior',
    `sizes: ${size.join(' ')}${more(String(phases.length))}`,
    `space directions: ${steps.map((step) => `(${step})`).join(' ')}${more('none')}`,
    `kinds: domain domain domain${more('time')}`,
    `space origin: (${place([0, 0, 0])})`,
    'endian: little',
    'encoding: raw',
  ];
  writeFileSync(path, Buffer.concat([Buffer.from(`${header.join('\n')}\n\n`), Buffer.from(voxels.buffer)]));
  return path;
}
