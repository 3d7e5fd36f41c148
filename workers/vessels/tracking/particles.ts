import { dot, normalized, patientPoint } from '../../../core/geometry/vec3';
import type { Sampler } from '../../../core/image/sampler';
import { seededRandom } from '../../../core/random';
import { observeAppearance } from './appearance';
import type { Pose } from './pose';
import { addRibbon, RIBBON_SAMPLES, ribbonContrast, State } from './ribbon';
import { bloodContrast, denseLevel, faintestContrast } from './intensity-model';
import type { IntensityModel } from './intensity-model';
import { clamp } from '../../../core/statistics';

/** Few particles hold a plain vessel. More are drawn as soon as it is in doubt. */
export const PARTICLES = { plain: 32, doubtful: 64 };
const MIN_RADIUS_MM = 0.55;
const MAX_RADIUS_MM = 4.5;
const MAX_ELONGATION = 1.5;
/** The prediction's noise for each step, as standard deviations. */
const TURN = 0.17;
const DRIFT_MM = 0.07;
const RELATIVE_WIDENING = 0.06;
const TWIST = 0.4;
/** One particle in so many turns and drifts further, for hairpins and steps between heartbeats. */
const BOLD_EVERY = 6;
const BOLDNESS = 2.5;
/** The paper's σap. */
const APPEARANCE_SCALE = 4;

/** Drawn once: reading a table is several times quicker than drawing. */
const NORMALS = Float64Array.from({ length: 16381 }, seededRandom(1).normal);

/** The particles at one step. */
export interface Generation {
  states: Float64Array;
  weights: Float64Array;
  /** If the step ended in resampling, the particle that each of the next step's came from. */
  parents?: Uint16Array;
}

/** The weighted hypotheses for one vessel. */
export class Particles {
  states: Float64Array = new Float64Array(PARTICLES.doubtful * State.Length);
  weights: Float64Array = new Float64Array(PARTICLES.doubtful).fill(1 / PARTICLES.doubtful);
  private readonly leastVariance: number;
  private drawn: number;

  /** `level` is the lumen's brightness at the start. The place picks the random numbers, so no other run affects them. */
  constructor(
    private readonly model: IntensityModel,
    { centre, tangent, radiusMm }: Pose,
    level: number,
  ) {
    this.drawn = Math.abs(Math.round(dot(centre, [71, 1013, 7919]))) % NORMALS.length;
    this.leastVariance = model.noise ** 2 + (0.1 * bloodContrast(model)) ** 2;
    const dense = [0.05, denseLevel(model) + bloodContrast(model) / 2, bloodContrast(model) ** 2 / 4];
    const state = [...centre, ...tangent, radiusMm, radiusMm, 0, level, this.leastVariance, ...dense];
    for (let n = 0; n < PARTICLES.doubtful; n++) this.states.set(state, n * State.Length);
    this.predict(0);
  }

  /** Perturbs each particle and moves it along its tangent. */
  predict(stepMm: number): void {
    const { states, weights } = this;
    let drawn = this.drawn;
    for (let n = 0, at = 0; n < weights.length; n++, at += State.Length, drawn += 9) {
      if (drawn + 9 > NORMALS.length) drawn = (drawn * 7919) % 997;
      const boldness = n % BOLD_EVERY === 0 ? BOLDNESS : 1;
      const tx = states[at + State.TangentX] + boldness * TURN * NORMALS[drawn];
      const ty = states[at + State.TangentY] + boldness * TURN * NORMALS[drawn + 1];
      const tz = states[at + State.TangentZ] + boldness * TURN * NORMALS[drawn + 2];
      const scale = 1 / Math.sqrt(tx * tx + ty * ty + tz * tz);
      states[at + State.TangentX] = tx * scale;
      states[at + State.TangentY] = ty * scale;
      states[at + State.TangentZ] = tz * scale;
      for (let axis = 0; axis < 3; axis++) {
        const drift = boldness * boldness * DRIFT_MM * NORMALS[drawn + 3 + axis];
        states[at + State.X + axis] += stepMm * states[at + State.TangentX + axis] + drift;
      }
      const widening = 1 + boldness * RELATIVE_WIDENING * NORMALS[drawn + 6];
      const minor = clamp(states[at + State.MinorMm] * widening, MIN_RADIUS_MM, MAX_RADIUS_MM);
      const elongation = states[at + State.MajorMm] / states[at + State.MinorMm];
      states[at + State.MinorMm] = minor;
      states[at + State.MajorMm] = minor * clamp(0.1 + 0.9 * elongation + 0.06 * NORMALS[drawn + 7], 1, MAX_ELONGATION);
      states[at + State.Angle] += TWIST * NORMALS[drawn + 8];
    }
    this.drawn = drawn;
  }

  /** Multiplies each weight by both observation terms, and gives the particles' mean contrast. */
  weigh(ceiling: number, guide?: Sampler): number {
    const { model, states, weights } = this;
    for (let n = 0; n < weights.length; n++) addRibbon(model, states, n * State.Length);
    const values = model.probe.read();
    const dense = denseLevel(model);
    const faintest = faintestContrast(model);
    let total = 0;
    let contrasts = 0;
    for (let n = 0, at = 0; n < weights.length; n++, at += State.Length) {
      const from = n * RIBBON_SAMPLES;
      const contrast = ribbonContrast(values, from, model.background, ceiling);
      // The offset lets particles coast through a stretch with no contrast, instead of chasing noise.
      const ribbon = Math.max(0.3, 1 + contrast / (1.5 * faintest));
      const cubed = ribbon * ribbon * ribbon;
      const distance = observeAppearance(states, at, values, from, dense, this.leastVariance);
      // A power holds a faint vessel as firmly as a bright one. Appearance is capped: a stenosis changes it at once.
      const centreness = guide?.(states[at + State.X], states[at + State.Y], states[at + State.Z]);
      const shape = cubed * (centreness === undefined ? cubed : (centreness + 0.01) ** 2);
      total += weights[n] *= shape * Math.exp(-Math.min(1, distance / APPEARANCE_SCALE));
      contrasts += weights[n] * (centreness ?? contrast);
    }
    for (let n = 0; n < weights.length; n++) weights[n] /= total;
    return contrasts / total;
  }

  /**
   * Sampling importance resampling, once the effective size 1/Σλ² is under half, or when the number of particles is
   * to change. Gives the particles as they were.
   */
  resample(count: number): Generation {
    const { states, weights } = this;
    let squares = 0;
    for (let n = 0; n < weights.length; n++) squares += weights[n] * weights[n];
    if (1 / squares >= weights.length / 2 && count === weights.length) {
      [this.states, this.weights] = [states.slice(), weights.slice()];
      return { states, weights };
    }
    const parents = new Uint16Array(count);
    const drawn = new Float64Array(count * State.Length);
    for (let n = 0, parent = 0, reached = weights[0]; n < count; n++) {
      while (reached < (n + 0.5) / count && parent < weights.length - 1) reached += weights[++parent];
      parents[n] = parent;
      for (let field = 0; field < (State.Length as number); field++) {
        drawn[n * State.Length + field] = states[parent * State.Length + field];
      }
    }
    [this.states, this.weights] = [drawn, new Float64Array(count).fill(1 / count)];
    return { states, weights, parents };
  }
}

/** The weighted mean of the particles. */
export function meanPose(states: Float64Array, weights: Float64Array): Pose {
  const sums = new Float64Array(State.Angle);
  let total = 0;
  for (let n = 0; n < weights.length; n++) {
    total += weights[n];
    for (let field = 0; field < sums.length; field++) sums[field] += weights[n] * states[n * State.Length + field];
  }
  return {
    centre: patientPoint(sums[State.X] / total, sums[State.Y] / total, sums[State.Z] / total),
    tangent: normalized([sums[State.TangentX], sums[State.TangentY], sums[State.TangentZ]]),
    radiusMm: (sums[State.MajorMm] + sums[State.MinorMm]) / (2 * total),
  };
}
