/** What the network is told of each section: the model's fit, the artery's course, and the image around it. */
import { distance, dot, lerp } from '../../../../core/geometry/vec3';
import { clamp } from '../../../../core/statistics';
import type { Course } from '../course';
import { floorOf } from '../patch';
import { WALL_MM } from '../priors';
import { blurAlong, blurIn, sampleNoiseHu } from '../psf';
import { STEP_MM } from '../resampled-centreline';
import { compressed, ringFeaturesOf } from './ring-features';
import {
  BACKGROUND,
  CALCIUM_RADIUS,
  CALCIUM_X,
  CALCIUM_Y,
  DENSITY,
  RADIUS,
  WALL_HU,
  WALL_RADIUS,
  WALL_X,
  WALL_Y,
  X,
  Y,
} from '../../../../native-assets/kernels/section/unknowns';

export const FEATURE_COUNT = 108;
/** The first feature only makes their number a multiple of 4. The second is the share of the diameter that seems lost. */
export const SEEMING_LOSS = 1;

const apart = (x: number, y: number): number => Math.sqrt(x * x + y * y);

function fitFeatures({ psf, lumen, sections, signs }: Course, n: number): number[] {
  const { unknowns: p, layers, misfitHu } = lumen.fits[n];
  const [{ diameterMm, referenceMm }, own] = [sections[n], signs[n]];
  const [healthyMm, kept] = [referenceMm / 2, Math.min(1.5, diameterMm / referenceMm)];
  const [inCalcium, inRing] = [Number(layers === 'calcium'), Number(layers === 'stent')];
  return [
    1,
    1 - kept,
    kept * kept,
    Math.min(1.5, p[RADIUS] / healthyMm),
    own.ovality,
    own.spread,
    clamp(own.dimness, -0.5, 0.5),
    compressed(Math.min(1, own.posterior), 0.03),
    compressed(Math.min(1, own.unexplainedHu / own.contrastHu), 0.05),
    compressed(Math.min(1, misfitHu / own.bloodHu), 0.05),
    clamp(p[WALL_RADIUS] - healthyMm - WALL_MM, -2, 2),
    apart(p[WALL_X] - p[X], p[WALL_Y] - p[Y]),
    p[WALL_HU],
    clamp(p[BACKGROUND] / own.bloodHu, 0, 1),
    apart(p[X], p[Y]),
    inCalcium,
    inCalcium * p[CALCIUM_RADIUS],
    inCalcium * p[DENSITY],
    inCalcium * apart(p[CALCIUM_X] - p[X], p[CALCIUM_Y] - p[Y]),
    inRing,
    inRing * p[DENSITY],
    Number(lumen.marks[n] === 'stent'),
    compressed(Math.min(10, own.denseShare), 0.3),
    Math.log(Math.max(0.8, referenceMm)),
    own.thinness,
    Math.log(clamp(own.bloodHu, 150, 700)),
    clamp(Math.log(own.bloodHu / psf.bloodHu), -1, 0.5),
    compressed(Math.min(0.3, sampleNoiseHu(psf) / own.bloodHu), 0.05),
  ];
}

function courseFeatures({ psf, lumen, sections, signs, goesOn, isShared, isSwollen }: Course, n: number): number[] {
  const { planes, atFork, insideParent } = lumen.centreline;
  const at = (away: number): number => clamp(n + away, 0, sections.length - 1);
  const bendMm = (reach: number): number =>
    at(reach) - at(-reach) < 2 * reach
      ? 0
      : distance(sections[n].centre, lerp(sections[n - reach].centre, sections[n + reach].centre, 0.5));
  const nearness = (count: number, reachMm: number): number => Math.exp((-Math.max(0, count) * STEP_MM) / reachMm);
  const nearEnd = nearness(sections.length - 1 - n, 10);
  return [
    Math.min(1, blurIn(psf, planes[n])),
    Math.min(1, blurAlong(psf, planes[n].tangent)),
    Math.abs(dot(planes[n].tangent, psf.slabs.normal)),
    Number(floorOf(psf) > -100),
    Math.exp(-0.5 * signs[n].toBoundaryMm ** 2),
    compressed(Math.log(sections[at(-2)].referenceMm / sections[at(2)].referenceMm), 0.02),
    compressed(Math.log(signs[at(-2)].bloodHu / signs[at(2)].bloodHu), 0.02),
    compressed(bendMm(2), 0.1),
    compressed(bendMm(6), 0.3),
    Number(atFork[n]),
    Number(n < insideParent),
    Number(isShared[n]),
    Number(isSwollen[n]),
    Number(planes[n].branches.length > 0),
    insideParent > 0 ? nearness(n - insideParent, 6) : 0,
    insideParent > 0 ? 0 : nearness(n, 6),
    goesOn ? nearEnd : 0,
    goesOn ? 0 : nearEnd,
    nearness(n, 60),
    Number(signs[n].gap !== undefined),
  ];
}

/** A row for each section. */
export function featuresOf(course: Course): Float32Array {
  const features = new Float32Array(course.sections.length * FEATURE_COUNT);
  ringFeaturesOf(course.signs).forEach((ofRings, n) =>
    features.set(fitFeatures(course, n).concat(courseFeatures(course, n), ofRings), n * FEATURE_COUNT),
  );
  return features;
}
