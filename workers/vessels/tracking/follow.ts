import { distance } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import type { Sampler } from '../../../core/image/sampler';
import { clamp } from '../../../core/statistics';
import { bloodContrast, faintestContrast } from './intensity-model';
import type { IntensityModel } from './intensity-model';
import { meanPose, PARTICLES, Particles } from './particles';
import type { Generation } from './particles';
import { STEP_MM, type Pose } from './pose';
import { splitOff } from './two-means';

/** What one run of the filter found. */
export interface Trace {
  poses: Pose[];
  /** Where 2-means saw another vessel part from it. */
  forks: Pose[];
}

/** The length without contrast that ends a run. Minimal paths cross the longer gaps. */
const PATIENCE_MM = 2.5;
/** The network gives less than this to noise and to the texture of tissue. */
export const FAINTEST_CENTRE = 0.05;

/** The mean, at each step, of the ancestors of the last step's particles. Unlike the filter's own, it takes no side turn. */
function smoothedByAncestry(steps: Generation[]): Pose[] {
  const poses: Pose[] = [];
  let weights = steps[steps.length - 1].weights;
  for (let n = steps.length - 1; n >= 0; n--) {
    poses.push(meanPose(steps[n].states, weights));
    const parents = steps[n - 1]?.parents;
    if (!parents) continue;
    const inherited = new Float64Array(steps[n - 1].weights.length);
    for (let child = 0; child < parents.length; child++) inherited[parents[child]] += weights[child];
    weights = inherited;
  }
  return poses.reverse();
}

/** Whether a run has turned back into itself. */
function retraces(path: readonly Pose[], { centre }: Pose): boolean {
  return path.some((earlier, n) => {
    const reachMm = Math.min(earlier.radiusMm + 0.5, 0.4 * (path.length - n - 2) * STEP_MM);
    return distance(earlier.centre, centre) < reachMm;
  });
}

/** Runs the particle filter from `start` while it finds a tube in open ground, and cuts it back to the last good step. */
export function follow(
  model: IntensityModel,
  start: Pose,
  isOpen: (place: PatientPoint) => boolean,
  guide?: Sampler,
): Trace {
  const levelAt = ({ centre }: Pose): number => Math.min(model.blood, model.probe.at([centre])[0]);
  let level = levelAt(start);
  const particles = new Particles(model, start, level);
  const steps: Generation[] = [];
  const path: Pose[] = [];
  const forks: Pose[] = [];
  let [lostMm, goodSteps] = [PATIENCE_MM / 2, 0];
  while (lostMm < PATIENCE_MM) {
    // The ceiling keeps a brighter neighbour from drawing the particles off a faint vessel.
    const ceiling = Math.min(model.blood, level + 0.25 * bloodContrast(model)) + model.noise;
    const contrast = particles.weigh(ceiling, guide) / (guide ? FAINTEST_CENTRE : faintestContrast(model));
    let pose = meanPose(particles.states, particles.weights);
    const fork = splitOff(particles, pose);
    if (fork) {
      forks.push(fork);
      pose = meanPose(particles.states, particles.weights);
    }
    if (!isOpen(pose.centre) || retraces(path, pose)) break;
    path.push(pose);
    steps.push(particles.resample(guide || contrast > 3 ? PARTICLES.plain : PARTICLES.doubtful));
    lostMm = Math.max(0, lostMm - STEP_MM * clamp(2 * (contrast - 1), -1, 1));
    if (lostMm === 0) goodSteps = steps.length;
    if (contrast > 1) level += 0.15 * (levelAt(pose) - level);
    particles.predict(STEP_MM);
  }
  return { poses: goodSteps > 0 ? smoothedByAncestry(steps.slice(0, goodSteps)) : [], forks };
}
