/** Single arteries in small scans, whose beds, walls, kernels and noise vary more than those of any heart at hand. */
import { range } from 'd3-array';
import { PATIENT_AXES } from '../../../../core/geometry/grid';
import type { Grid } from '../../../../core/geometry/grid';
import { framesAlong, resampled } from '../../../../core/geometry/polyline';
import { dot, moved, normalized, patientPoint, perAxis } from '../../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../../core/geometry/vec3';
import type { Volume } from '../../../../core/image/volume';
import { seededRandom } from '../../../../core/random';
import type { Random } from '../../../../core/random';
import { clamp, mean, taper } from '../../../../core/statistics';
import { STEP_MM } from '../../../../workers/vessels/lumen/resampled-centreline';
import { blankOf, blurred, draw } from './canvas';
import type { Blur } from './canvas';
import { randomDisease } from './disease';
import type { Disease } from './disease';
import { coursesOf, examplesOf } from './examples';
import type { Example, Known } from './examples';
import { shake } from './shake';

const SIDE_MM = 19;
const NORMALS = Float32Array.from({ length: 1_000_003 }, seededRandom(7).normal);

type Bed = (x: number, y: number, z: number) => number;

/** Fat or muscle, perhaps with muscle or a chamber on one side, a vein, and a side branch that the tree lacks. */
function bedOf(axis: Vec3, clearMm: number, fork: PatientPoint, bloodHu: number, random: Random): Bed {
  const { between, uniform, normal } = random;
  const anyWay = (): Vec3 => normalized(perAxis(normal));
  const across = (way = anyWay()): Vec3 => normalized(moved(way, axis, -dot(way, axis)));
  const baseHu = uniform() < 0.8 ? between(-110, -30) : between(-30, 120);
  const [[sx, sy, sz], sideMm] = [across(), uniform() < 0.45 ? 99 : clearMm + between(0, 2.5)];
  const sideHu = uniform() < 0.7 ? between(50, 140) : between(0.5, 1.1) * bloodHu;
  const vein = moved(patientPoint(0, 0, 0), across(), clearMm + between(1.5, 3.5));
  const rods = [
    { from: vein, way: axis, back: 99, radiusMm: between(0.8, 1.8), valueHu: between(0.25, 0.6) * bloodHu },
    {
      from: fork,
      way: normalized(moved(across(), axis, between(0, 1.2))),
      back: 0,
      radiusMm: between(0.5, 1.1),
      valueHu: bloodHu,
    },
  ].filter(() => uniform() < 0.35);
  return (x, y, z) => {
    let value = baseHu + (sideHu - baseHu) * clamp(2 * (x * sx + y * sy + z * sz - sideMm), 0, 1);
    for (const { from, way, back, radiusMm, valueHu } of rods) {
      const [dx, dy, dz] = [x - from[0], y - from[1], z - from[2]];
      const alongMm = dx * way[0] + dy * way[1] + dz * way[2];
      const squared = dx * dx + dy * dy + dz * dz - alongMm * alongMm;
      if (alongMm > -back && squared < 5)
        value += (valueHu - value) * clamp(0.5 + 2 * (radiusMm - Math.sqrt(Math.abs(squared))), 0, 1);
    }
    return value;
  };
}

function canvasOf(grid: Grid, bed: Bed): Volume<Float32Array> {
  const canvas = blankOf(grid);
  const { size, origin, spacing } = grid;
  for (let k = 0, n = 0; k < size[2]; k++)
    for (let j = 0; j < size[1]; j++)
      for (let i = 0; i < size[0]; i++)
        canvas.voxels[n++] = bed(origin[0] + i * spacing[0], origin[1] + j * spacing[1], origin[2] + k * spacing[2]);
  return canvas;
}

/** The noise is white, or as coarse as the kernel. */
function addNoise({ grid, voxels }: Volume<Float32Array>, noiseHu: number, blur: Blur, { uniform }: Random): void {
  const from = Math.floor(uniform() * NORMALS.length);
  const white = { grid, voxels: voxels.map((_, n) => NORMALS[(from + n) % NORMALS.length]) };
  const noise = uniform() < 0.4 ? white.voxels : blurred(white, { ...blur, acrossSlices: 0.25, boost: 1.5 }).voxels;
  const scale = noiseHu / Math.sqrt(mean(noise.slice(0, 20_000).map((value) => value * value)));
  for (let n = 0; n < voxels.length; n++) voxels[n] += scale * noise[n];
}

export function tubeExamples(random: Random): Example[] {
  const { between, uniform, normal } = random;
  const [lengthMm, pixelMm, long] = [between(50, 85), between(0.36, 0.62), uniform() < 0.6 ? 2 : 0];
  const spacing: Vec3 = [pixelMm, pixelMm, uniform() < 0.85 ? between(0.45, 1) : between(1, 2.2)];
  const sidesMm = perAxis((n) => (n === long ? lengthMm + 4 : SIDE_MM));
  const size = perAxis((n) => Math.round(sidesMm[n] / spacing[n]));
  const grid = { size, spacing, origin: patientPoint(...perAxis((n) => -sidesMm[n] / 2)), axes: PATIENT_AXES };
  const swayMm = Math.max(0, between(-1, 2.5));
  const waves = perAxis(() => between(0.08, 0.22));
  const rough = range(-lengthMm / 2, lengthMm / 2).map((mm) =>
    patientPoint(...perAxis((n) => (n === long ? mm : swayMm * Math.sin(waves[n] * (mm + 99))))),
  );
  const frames = framesAlong(resampled({ points: rough, radii: rough.map(() => 1) }, STEP_MM).points, 2);
  const anywhere = (): number => Math.floor(uniform() * frames.length);

  const [firstMm, tapering, fork, drop] = [between(0.95, 2.3), between(0, 0.007), anywhere(), 0.2 * uniform() ** 3];
  const ripple = 0.05 * uniform() ** 2;
  // Some lines lose their artery for a while or for good, or run on into a vein.
  const [lost, lostCount, veinFrom] = [
    uniform() < 0.15 ? anywhere() : Infinity,
    between(3, 40),
    uniform() < 0.05 ? frames.length - between(10, 40) : Infinity,
  ];
  const [firstHu, fading] = [between(230, 600), between(0, 0.008)];
  const wallMm = uniform() < 0.25 ? 0 : between(0.15, 0.42);
  const radiusAt = (n: number): number =>
    firstMm *
    Math.exp(-tapering * n * STEP_MM + ripple * Math.sin(n / 5)) *
    (1 - drop * (1 - taper(n, fork - 3, fork + 3))) *
    (n < veinFrom ? 1 : n < veinFrom + 5 ? 0.5 : 1.45);
  const bed = bedOf(PATIENT_AXES[long], firstMm + 0.3 + swayMm, frames[fork].centre, firstHu, random);
  const inFat = bed(0, 0, 0) < -30;
  const canvas = canvasOf(grid, bed);

  const known: Known[] = [];
  let [next, share]: number[] = [Math.floor(between(0, 45)), 1];
  let current: { disease: Disease; middle: number; reach: number } | undefined;
  frames.forEach((frame, n) => {
    if (n === next) {
      const disease = randomDisease(radiusAt(n), random);
      const reach = Math.floor(disease.lengthMm / 2 / STEP_MM);
      const last = n + 2 * reach;
      const hasRoom = last + 8 < Math.min(frames.length, veinFrom) && (last < lost - 6 || n > lost + lostCount + 6);
      const shows = wallMm > 0 || (disease.loss < 1 && disease.loss > 0);
      current = hasRoom && shows && radiusAt(n) > 0.8 ? { disease, middle: n + reach, reach } : undefined;
      if (current) known.push({ position: frames[n + reach].centre, truths: [], isPlanted: true });
      next = last + Math.floor(between(3, 55));
    }
    if (current && n > current.middle + current.reach) current = undefined;
    // Beyond an occlusion the blood arrives by collaterals.
    if (current?.disease.loss === 1 && n === current.middle) share *= Math.min(1, between(0.55, 1.1));
    if (inFat && n >= lost && n < lost + lostCount) return;
    const { centre, u, v } = frame;
    const bedAt = (x: number, y: number): number =>
      bed(centre[0] + x * u[0] + y * v[0], centre[1] + x * u[1] + y * v[1], centre[2] + x * u[2] + y * v[2]);
    const bloodHu = share * firstHu * Math.exp(-fading * n * STEP_MM);
    const slice = { ...frame, radiusMm: radiusAt(n), wallMm, bloodHu, thickMm: STEP_MM, bedAt };
    const truth = draw(canvas, slice, 1, current?.disease, (n - (current?.middle ?? 0)) * STEP_MM);
    if (current) known[known.length - 1].truths.push(truth);
  });

  const inPlane = between(0.28, 0.68);
  const blur = { inPlane, acrossSlices: inPlane * between(0.75, 1.2), boost: Math.max(0, between(-0.8, 0.8)) };
  const volume = blurred(canvas, blur);
  const facesMm = uniform() < 0.4 ? shake(volume, frames[anywhere()].centre, random) : [];
  const noiseHu = between(3, Math.min(55, 0.18 * firstHu));
  addNoise(volume, noiseHu, blur, random);
  const clippedBelow = uniform() < 0.4 ? 0 : undefined;
  if (clippedBelow === 0)
    for (let n = 0; n < volume.voxels.length; n++) volume.voxels[n] = Math.max(0, volume.voxels[n]);

  const offset = perAxis(() => 0.25 * normal());
  const points = frames.filter((_, n) => n % 2 === 0).map(({ centre }) => moved(centre, offset));
  const branch = { id: 1, parent: null, name: null, points, radii: points.map((_, n) => radiusAt(2 * n)) };
  const boundariesMm = uniform() < 0.5 ? facesMm : [];
  const guessed = Math.exp(0.08 * normal());
  const courses = coursesOf(
    { grid, voxels: Int16Array.from(volume.voxels), provenance: { modality: 'CT', units: 'HU', clippedBelow } },
    { version: 1, branches: [branch] },
    { normal: PATIENT_AXES[2], boundariesMm, contrasts: [1, ...boundariesMm.map(() => 1)] },
    {
      blurMm: { inPlane: guessed * inPlane, acrossSlices: guessed * blur.acrossSlices },
      noiseHu: Math.max(10, noiseHu),
      bloodHu: firstHu * between(0.88, 1.1),
    },
  );
  return examplesOf(courses, known);
}
