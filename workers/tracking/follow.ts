import { offsetAt } from '../../core/geometry/grid';
import { distance } from '../../core/geometry/vec3';
import type { Ending, Network } from './network';
import { meanPose, PARTICLES, Particles, STEP_MM } from './particles';
import type { Pose } from './particles';
import { faintestContrast, spanOf } from './scene';
import type { Scene } from './scene';
import { measureSection } from './section';
import type { Section } from './section';
import { clamp } from '../../core/statistics';
import { splitOff } from './two-means';

/** What one run of the filter found. */
export interface Trace {
  poses: Pose[];
  /** The sum of its steps' evidence: about the millimetres of it that are plainly a vessel. */
  evidence: number;
  ending: Ending;
  /** Where 2-means saw another vessel part from it. */
  forks: Pose[];
}

/** What the filter works in. */
export interface Field {
  scene: Scene;
  network: Network;
  /** From 0 to 1: where each run starts among the random numbers. */
  draw: number;
}

interface Step {
  states: Float64Array;
  weights: Float64Array;
  /** If the step ended in resampling, the particle that each of the next step's came from. */
  parents?: Uint16Array;
}

/** The evidence that a run may lose before it ends, and so the longest gap that it coasts over. */
const PATIENCE_MM = 5;
/** A run that has found nothing yet gets less. */
const FIRST_PATIENCE_MM = 1.8;
const LONGEST_RUN_MM = 400;
/** A lumen with less enhancement is a vein or a strand of muscle. */
const LEAST_ENHANCEMENT = 0.4;
/** An artery on the heart's surface has lung on one side at most. */
const MOST_AIR = 0.6;
const OWN_STEPS_IGNORED = 10;

/** From −1 to 1: how far a section speaks for an artery, and what it means if it does not. */
export function evidenceOf(scene: Scene, section: Section, usualEnhancement = 0): [evidence: number, doubt: Ending] {
  if (section.airShare > MOST_AIR) return [-1, 'lung'];
  const byContrast = clamp(section.contrast / faintestContrast(scene) - 1, -0.5, 1);
  const byEnhancement = Math.min(
    (section.enhancement - LEAST_ENHANCEMENT) / 0.15,
    Math.max(-0.15, (section.enhancement - 0.68 * usualEnhancement) / 0.1),
  );
  const byClosure = clamp(section.closure / (0.6 * faintestContrast(scene) + 0.1 * section.contrast) - 0.8, -0.1, 1);
  const evidence = Math.min(byContrast, byEnhancement, byClosure);
  return [Math.max(-1, evidence < 0 ? 2 * evidence : evidence), byContrast > 0.5 ? 'too dim for an artery' : 'faded'];
}

/** The mean, at each step, of the ancestors of the last step's particles. Unlike the filter's own, it takes no side turn. */
function smoothedByAncestry(steps: Step[]): Pose[] {
  const poses: Pose[] = [];
  let weights = steps[steps.length - 1].weights;
  for (let n = steps.length - 1; n >= 0; n--) {
    poses.push(meanPose(steps[n].states, weights));
    const parents = steps[n - 1]?.parents;
    if (!parents) continue;
    const inherited = new Float64Array(PARTICLES);
    for (let child = 0; child < PARTICLES; child++) inherited[parents[child]] += weights[child];
    weights = inherited;
  }
  return poses.reverse();
}

function ceilingAbove(scene: Scene, level: number): number {
  return Math.min(scene.blood, level + 0.2 * spanOf(scene)) + scene.noise;
}

/** Runs the particle filter from `start` for as long as it finds a vessel, and cuts it back to the last good step. */
export function follow(
  { scene, network, draw }: Field,
  start: Section,
  { longestMm = LONGEST_RUN_MM, calibreMm = Math.max(2.2, start.radiusMm), enhancement = 0 } = {},
): Trace {
  const particles = new Particles(scene, start, start.level, draw);
  const steps: Step[] = [];
  const sections: Section[] = [];
  const forks: { pose: Pose; step: number }[] = [];
  let [sum, best, bestSteps, level] = [0, 0, 0, start.level];
  let ending: Ending = 'faded';
  let pose: Pose = start;
  while (steps.length * STEP_MM < longestMm && best - sum < Math.min(PATIENCE_MM, FIRST_PATIENCE_MM + best)) {
    particles.weigh(ceilingAbove(scene, level), network.within(pose.centre, 2.5));
    pose = meanPose(particles.states, particles.weights);
    const fork = splitOff(particles, pose);
    if (fork) {
      forks.push({ pose: fork, step: steps.length });
      pose = meanPose(particles.states, particles.weights);
    }
    if (offsetAt(scene.grid, pose.centre) === undefined) {
      if (steps.length - bestSteps < 3) ending = 'edge of scan';
      break;
    }
    const section = measureSection(scene, pose);
    const retraces = sections.some(
      ({ centre, radiusMm }, n) =>
        n < sections.length - OWN_STEPS_IGNORED && distance(centre, section.centre) < radiusMm,
    );
    if (retraces) break;
    const [plain, doubt] = network.covers(section.centre)
      ? [-1, 'met another branch' as const]
      : evidenceOf(scene, section, enhancement);
    // Arteries taper. A sudden widening is a junction or an aneurysm if the vessel goes on, and else a sinus or a vein.
    const evidence = section.radiusMm > 1.3 * calibreMm + 0.3 ? Math.min(plain, -0.2) : plain;
    if (evidence > 0) calibreMm += 0.04 * (section.radiusMm - calibreMm);
    if (evidence > 0) enhancement += 0.05 * (Math.min(1, section.enhancement) - enhancement);
    sections.push(section);
    steps.push({ states: particles.states.slice(), weights: particles.weights.slice(), parents: particles.resample() });
    sum += evidence * STEP_MM;
    if (evidence > 0) level += 0.15 * (section.level - level);
    if (sum > best) [best, bestSteps, ending] = [sum, steps.length, 'faded'];
    else if (ending === 'faded' && steps.length - bestSteps < 4) ending = doubt;
    particles.predict(STEP_MM);
  }
  return {
    poses: bestSteps > 0 ? smoothedByAncestry(steps.slice(0, bestSteps)) : [],
    evidence: best,
    ending,
    forks: forks.filter(({ step }) => step < bestSteps).map(({ pose }) => pose),
  };
}

/** Runs the filter from `start` until it enters the tree, and gives the way there, or nothing if it does not arrive. */
export function followToTree({ scene, network, draw }: Field, start: Section, longestMm: number): Pose[] | undefined {
  const particles = new Particles(scene, start, start.level, draw);
  const steps: Step[] = [];
  while (steps.length * STEP_MM < longestMm) {
    particles.predict(STEP_MM);
    particles.weigh(ceilingAbove(scene, start.level), []);
    const { centre } = meanPose(particles.states, particles.weights);
    steps.push({ states: particles.states.slice(), weights: particles.weights.slice(), parents: particles.resample() });
    if (network.covers(centre, 0.3)) return smoothedByAncestry(steps);
  }
  return undefined;
}
