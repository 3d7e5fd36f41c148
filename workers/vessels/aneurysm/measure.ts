import { greatest, least, median, min, range } from 'd3-array';
import { InputError } from '../../../core/errors';
import { fan, spokes } from '../../../core/geometry/directions';
import { voxelVolumeMm3 } from '../../../core/geometry/grid';
import type { Grid } from '../../../core/geometry/grid';
import { distance, dot, moved, patientPoint, perpendiculars, subtract } from '../../../core/geometry/vec3';
import type { PatientPoint, Vec3 } from '../../../core/geometry/vec3';
import { countInRuns } from '../../../core/image/runs';
import type { Runs } from '../../../core/image/runs';
import type { Aneurysm, Caliper, NeckPlane } from '../../../core/vessels/aneurysm';
import { buildSurface } from '../../imaging/surfaces/build-surface';
import { samplesIn } from './drawn-sac';
import { outlineIn, shadowOf } from './neck';
import { parentDiameterMm } from './parent-diameter';
import { centroidOf, extremesAlong, heightAbove } from './points';
import type { Sac } from './sac';
import { warningsOf } from './warnings';

const DIAMETER_DIRECTIONS = fan(200, [0, 0, 1], Math.PI / 2);
const CAP_VOXELS = 0.4;

/**
 * The ends of the longest span along any of `ways`. The voxels' steps would lengthen it, so each end is the middle of the
 * points within `capMm` of it.
 */
function longestSpan(surface: PatientPoint[], ways: Vec3[], capMm: number): { way: Vec3; ends: Caliper } {
  const spans = ways.map((way) => ({ way, ends: extremesAlong(surface, way) }));
  const { way, ends } = greatest(spans, (span) => dot(subtract(span.ends[1], span.ends[0]), span.way)) ?? spans[0];
  const [from, to] = ends.map((end) =>
    centroidOf(surface.filter((point) => Math.abs(dot(subtract(point, end), way)) <= capMm)),
  );
  return { way, ends: [from, to] };
}

/** The outline of the blood in the neck's plane, as far as the foot of the sac covers it. */
function neckOutlineOf({ around }: Sac, neck: NeckPlane, surface: PatientPoint[], voxelMm: number): PatientPoint[] {
  const lowestMm = Math.max(0, min(surface, (point) => heightAbove(neck, point)) ?? 0);
  const foot = surface.filter((point) => heightAbove(neck, point) <= lowestMm + voxelMm / 2);
  const middle = centroidOf(foot);
  const centre = moved(middle, neck.normal, -heightAbove(neck, middle));
  return outlineIn(around, { ...neck, centre }, shadowOf(foot, centre));
}

/** Measures the voxels `runs`, on the same smooth surface that the window shows. `sac` gives their surroundings. */
export function measureSac(grid: Grid, runs: Runs, neck: NeckPlane, sac: Sac): Aneurysm {
  const mesh = buildSurface({ grid, runs });
  const surface = range(0, mesh.points.length, 3).map((n) =>
    patientPoint(mesh.points[n], mesh.points[n + 1], mesh.points[n + 2]),
  );
  const voxelMm = Math.cbrt(voxelVolumeMm3(grid));
  const capMm = CAP_VOXELS * voxelMm;
  const top = surface.length > 0 && longestSpan(surface, [neck.normal], capMm).ends[1];
  if (!top || heightAbove(neck, top) <= 0) {
    throw new InputError('No part of the sac lies beyond that neck. Move the neck towards the parent vessel.');
  }
  const heightMm = heightAbove(neck, top);
  const neckOutline = neckOutlineOf(sac, neck, surface, voxelMm);
  const half = neckOutline.length / 2;
  const chords = range(half).map((n): Caliper => [neckOutline[n], neckOutline[n + half]]);
  const neckMm = median(chords, (chord) => distance(...chord)) ?? 0;
  const aspectRatio = heightMm / neckMm;
  const acrossDome = spokes(48, perpendiculars(neck.normal));
  const { way, ends } = longestSpan(surface, acrossDome, capMm);
  const domeWidth: Caliper = [ends[0], moved(ends[0], way, dot(subtract(ends[1], ends[0]), way))];
  const longest = longestSpan(surface, [...DIAMETER_DIRECTIONS, neck.normal], capMm).ends;
  const maxDiameter = distance(...longest) > distance(...ends) ? longest : ends;
  const measured = { ...sac, offsets: samplesIn(sac.around.grid, grid, runs) };
  const parentMm = parentDiameterMm(measured, neck, neckMm);
  return {
    volumeMm3: countInRuns(runs) * voxelVolumeMm3(grid),
    neckMm,
    heightMm,
    maxDiameterMm: distance(...maxDiameter),
    domeWidthMm: distance(...domeWidth),
    parentDiameterMm: parentMm,
    aspectRatio,
    domeToNeckRatio: distance(...domeWidth) / neckMm,
    sizeRatio: parentMm === null ? null : heightMm / parentMm,
    centre: centroidOf(surface),
    neck,
    neckOutline,
    calipers: {
      neck: least(chords, (chord) => Math.abs(distance(...chord) - neckMm)) ?? chords[0],
      height: [moved(top, neck.normal, -heightMm), top],
      maxDiameter,
      domeWidth,
    },
    warnings: warningsOf(measured, { neck, aspectRatio }, grid, runs, mesh),
  };
}
