/**
 * Whether a stenosis would be graded if there were one. Each clue, squared and times its weight, is a hazard of missing
 * it. The hazards add, and the greatest names the reason.
 */
import { greatest, max, mean, rollups, sum } from 'd3-array';
import { median, near } from '../../../../core/statistics';
import type { NotAssessedReason } from '../../../../core/vessels/analysis';
import type { Course } from '../course';
import { lossOf } from '../lesions';
import { sampleNoiseHu } from '../psf';
import type { Signs } from '../signs';

const REASONS = {
  thinness: 'faint',
  noise: 'faint',
  faintness: 'faint',
  scatter: 'motion',
  residual: 'motion',
  ovality: 'motion',
  spread: 'motion',
  calcium: 'blooming',
  glare: 'blooming',
} satisfies Record<string, NotAssessedReason>;

export type Clues = Record<keyof typeof REASONS, number>;

// In sections: the stenosis itself, its flanks, and the artery whose widths scatter about the reference.
const CORE = 4;
const FLANKS = 16;
const SCATTER_REACH = 60;

/** They change little with a stenosis at section `at`, so what missed ones showed also holds where there is none. */
export function cluesAt({ psf, sections, signs }: Course, at: number): Clues {
  const [core, around] = [near(signs, at, CORE), near(signs, at, FLANKS)];
  const { contrastHu } = signs[at];
  const bare = (sign: (own: Signs) => number): number =>
    mean(around, (own) => (own.denseShare > 0 ? 0 : sign(own))) ?? 0;
  return {
    thinness: 1 / Math.max(1, sections[at].referenceMm) ** 2,
    noise: sampleNoiseHu(psf) / contrastHu,
    faintness: 1 / Math.max(20, max(around, ({ standoutHu }) => standoutHu) ?? 0),
    scatter: median(near(sections, at, SCATTER_REACH).map((section) => Math.abs(lossOf(section)))),
    residual: bare(({ unexplainedHu }) => unexplainedHu) / contrastHu,
    ovality: bare(({ ovality }) => ovality),
    spread: Math.max(
      0,
      bare(({ spread }) => spread),
    ),
    calcium: Math.sqrt(mean(core, ({ denseShare }) => denseShare) ?? 0),
    glare: Math.max(0, (max(core, (own) => (own.denseShare > 0 ? own.middleHu / own.bloodHu : 0)) ?? 0) - 1),
  };
}

export interface Legibility {
  /** That a severe stenosis would be graded. */
  chance: number;
  reason: NotAssessedReason;
}

export function legibilityOf(clues: Clues, weights: Clues): Legibility {
  const hazards = rollups(
    Object.keys(REASONS) as (keyof Clues)[],
    (names) => sum(names, (name) => weights[name] * clues[name] ** 2),
    (name) => REASONS[name],
  );
  return {
    chance: Math.exp(-sum(hazards, ([, hazard]) => hazard)),
    reason: greatest(hazards, ([, hazard]) => hazard)?.[0] ?? 'faint',
  };
}

/** Where true stenoses seldom show, what looks like one is more often an artefact. So its odds fall in that proportion. */
export function discounted(chance: number, legibleChance: number): number {
  return (chance * legibleChance) / (chance * legibleChance + 1 - chance);
}
