/** Random plaques and stents, of more kinds than the simulator has, and what lies where in their cross-sections. */
import { range } from 'd3-array';
import type { Random } from '../../../../core/random';
import { clamp } from '../../../../core/statistics';
import { bell } from '../../../../workers/phantoms/heart/courses';

/** An ellipsoid that is bent round the artery. */
interface Deposit {
  alongMm: number;
  halfLengthMm: number;
  angle: number;
  halfAngle: number;
  /** Of its outer face, beyond the healthy lumen. */
  outMm: number;
  thickMm: number;
  valueHu: number;
}

export interface Disease {
  lengthMm: number;
  /** The share of the diameter that is lost where it is narrowest. */
  loss: number;
  /** The share of that loss, `mm` from the middle. */
  narrowing: (mm: number) => number;
  /** The side on which the plaque is thickest. */
  angle: number;
  eccentricity: number;
  ovality: number;
  /** The outer wall's radius grows by this share, and its centre moves by the second share of that. */
  growth: number;
  lopsidedness: number;
  softHu: number;
  lipidHu: number;
  deposits: Deposit[];
  /** Of a stent's struts, averaged over its mesh. */
  stentHu?: number;
}

function narrowingOf(lengthMm: number, loss: number, { between, uniform }: Random): Disease['narrowing'] {
  const half = (lengthMm / 2) * (uniform() < 0.8 ? 1 : between(0.6, 1));
  const peakMm = uniform() < 0.6 ? 0 : half * between(-0.4, 0.4);
  // An occlusion's stumps may be tapered or blunt.
  const flatness = loss === 1 ? Math.exp(between(0.5, 5)) : uniform() < 0.8 ? 1 : Math.exp(between(0, 2) ** 2 / 1.6);
  const pointedness = uniform() < 0.75 ? 1 : between(0.7, 2);
  return (mm) => Math.min(1, flatness * bell(mm - peakMm, mm < peakMm ? half + peakMm : half - peakMm) ** pointedness);
}

function depositsOf(lengthMm: number, lostMm: number, angle: number, { between, uniform }: Random): Deposit[] {
  const isLarge = uniform() < 0.55;
  return range(uniform() < 0.75 ? 1 : Math.floor(between(2, 4))).map((n) => {
    const [size, isMain] = [isLarge && n === 0 ? between(0.75, 1.15) : between(0.35, 0.7), isLarge && n === 0];
    const thickMm = size * (between(0.9, 1.5) + between(0.6, 1.1) * lostMm);
    return {
      alongMm: lengthMm * between(-1, 1) * (isMain ? 0.08 : 0.25),
      halfLengthMm: Math.max(0.9, size * lengthMm * between(0.25, 0.42)),
      angle: angle + between(-1, 1) * (n === 0 ? 0.3 : 2.5),
      halfAngle: size * (uniform() < 0.88 ? between(0.6, 1.3) : between(1.3, 5)),
      outMm: isMain ? between(0.5, 1.1) : between(0.2, 0.6),
      thickMm,
      valueHu: between(550, 1450),
    };
  });
}

export function randomDisease(radiusMm: number, random: Random): Disease {
  const { between, uniform } = random;
  const draw = uniform();
  const [isStent, isInWall, isShut] = [draw < 0.06, draw >= 0.06 && draw < 0.24, draw > 0.87];
  const isOpen = isInWall || (isStent && uniform() < 0.55);
  const loss = isShut ? 1 : isOpen ? 0 : uniform() < 0.5 ? between(0.15, 0.92) : between(0.35, 0.92);
  const usualMm = uniform() < 0.7 ? between(6, 16) : 3.5 * Math.exp(between(0, 2.1));
  const lengthMm = isStent
    ? between(10, 24)
    : isInWall
      ? 3 * Math.exp(between(0, 1.8))
      : isShut
        ? 7 * Math.exp(between(0, 1.3))
        : usualMm;
  const angle = between(0, 2 * Math.PI);
  const hasCalcium = !isStent && uniform() < (isShut ? 0.2 : 0.45);
  const remodelling = isInWall ? between(1.2, 2.1) : hasCalcium || uniform() < 0.55 ? between(0.85, 1.55) : 1;
  const softHu = between(20, 110);
  return {
    lengthMm,
    loss,
    narrowing: narrowingOf(isStent ? 0.6 * lengthMm : lengthMm, loss, random),
    angle,
    eccentricity: hasCalcium ? between(0.3, 1) : Math.max(0, between(-0.25, 1)),
    ovality: loss > 0 ? Math.max(1, between(0.8, 1.45)) : 1,
    growth: isStent ? 0 : Math.sqrt(remodelling) - 1,
    lopsidedness: Math.min(1, between(0, 2)),
    softHu,
    lipidHu: uniform() < 0.25 ? between(-20, 25) : softHu,
    deposits: hasCalcium ? depositsOf(lengthMm, loss * radiusMm, angle, random) : [],
    stentHu: isStent ? between(1300, 3000) : undefined,
  };
}

/** A healthy artery's cross-section. A wall of 0 makes a bare tube, which narrows with no plaque. */
export interface Healthy {
  radiusMm: number;
  wallMm: number;
  bloodHu: number;
}

/** Cross-sections are sampled this finely. */
export const PITCH_MM = 0.22;
const WALL_HU = 55;
const STRUT_MM = 0.2;

/** The shares of a sample that lie within the outer wall, in the lumen and in calcium, and what they add to its value. */
export const sampled = { inside: 0, lumen: 0, calcium: 0, valueHu: 0 };

const within = (depthMm: number): number => clamp(0.5 + depthMm / PITCH_MM, 0, 1);

/** Gives a function that fills `sampled` for a place in the cross-section `mm` from the middle of the disease. */
export function crossSection(
  { radiusMm, wallMm, bloodHu }: Healthy,
  disease?: Disease,
  mm = 0,
): (x: number, y: number) => void {
  if (!disease)
    return (x, y) => {
      const offMm = Math.sqrt(x * x + y * y);
      sampled.inside = within(radiusMm + wallMm - offMm);
      sampled.lumen = within(radiusMm - offMm);
      sampled.calcium = 0;
      sampled.valueHu = sampled.inside * WALL_HU + sampled.lumen * (bloodHu - WALL_HU);
    };
  const { angle, lengthMm, stentHu } = disease;
  const [cos, sin, bulk] = [Math.cos(angle), Math.sin(angle), bell(mm, lengthMm / 2)];
  const lumenMm = radiusMm * (1 - disease.loss * disease.narrowing(mm));
  const [shiftMm, ovality] = [disease.eccentricity * (radiusMm - lumenMm), 1 + (disease.ovality - 1) * bulk];
  const grownMm = (radiusMm + wallMm) * disease.growth * bulk;
  const outerMm = wallMm > 0 ? radiusMm + wallMm + grownMm : 0;
  const softHu = WALL_HU + (disease.softHu - WALL_HU) * Math.min(1, 4 * bulk);
  const deposits = disease.deposits.filter(({ alongMm, halfLengthMm }) => Math.abs(mm - alongMm) < halfLengthMm);
  return (x, y) => {
    const towards = x * cos + y * sin;
    const sideways = y * cos - x * sin;
    const beyondMm = Math.sqrt((towards + shiftMm) ** 2 * ovality + sideways ** 2 / ovality) - lumenMm;
    const lumen = within(-beyondMm) * Math.min(1, (2 * lumenMm) / PITCH_MM);
    const depthMm = outerMm - Math.sqrt((towards - disease.lopsidedness * grownMm) ** 2 + sideways ** 2);
    const offMm = Math.sqrt(x * x + y * y);
    let dense = stentHu ? within(radiusMm + STRUT_MM - offMm) - within(radiusMm - offMm) : 0;
    let denseHu = stentHu ?? 0;
    for (const deposit of deposits) {
      const across = (2 * (offMm - radiusMm - deposit.outMm)) / deposit.thickMm + 1;
      if (Math.abs(across) > 1.5) continue;
      const turn = ((Math.atan2(y, x) - deposit.angle + 7 * Math.PI) % (2 * Math.PI)) - Math.PI;
      const level =
        across ** 2 + (turn / deposit.halfAngle) ** 2 + ((mm - deposit.alongMm) / deposit.halfLengthMm) ** 2;
      const share = within(((1 - Math.sqrt(level)) * deposit.thickMm) / 2) * within(beyondMm - 0.1);
      if (share > dense) [dense, denseHu] = [share, deposit.valueHu];
    }
    const isCore = bulk > 0.5 && towards > 0 && beyondMm > 0.25 && depthMm > 0.25;
    sampled.inside = Math.max(outerMm > 0 ? within(depthMm) : 0, Math.min(1, lumen + dense));
    sampled.lumen = lumen;
    sampled.calcium = stentHu ? 0 : dense;
    sampled.valueHu =
      lumen * bloodHu + dense * denseHu + (sampled.inside - lumen - dense) * (isCore ? disease.lipidHu : softHu);
  };
}
