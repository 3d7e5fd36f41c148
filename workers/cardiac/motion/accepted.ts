import { range } from 'd3-array';
import { moved } from '../../../core/geometry/vec3';
import type { Vec3 } from '../../../core/geometry/vec3';
import { focused } from './autofocus';
import type { Piece } from './autofocus';
import { holds, LAYER_MM } from './beat';
import type { Beat } from './beat';
import { evidenceOf } from './evidence';
import type { Evidence } from './evidence';
import { endOf, extended, isNear, resumed } from './grow';
import type { End } from './grow';
import { smearRadiusMm, startAlike } from './half-scan';
import { apartMm } from './plane';
import { reversed } from './stretch';
import type { Stretch } from './stretch';
import { steepnessOf, STEP_MM } from './tube';
import { bearsOut, isBetter, provesMotion } from './verdicts';

/** Only a crescent this wide shows the start angle. */
const TELLING_CRESCENT_MM = 3.5;
/** A stretch that goes on from another heartbeat is judged by up to this many of its first pieces. */
const TELLING_PIECES = 3;
/** The next heartbeat is sought this many steps beyond a stretch's end. */
const STEPS_TO_NEXT_BEAT = 4;
/** A stretch's correction reaches about this far beyond its smear. */
const BESIDE_MM = 8;
/** A flatter artery does not show the start angle. An upright one that is lost may have met an unseen boundary. */
const STEEPNESS = { showsAngle: 0.3, upright: 0.6 };

export type FocusedStretch = Stretch & { evidence: Evidence };

const lastEndOf = ({ pieces }: Stretch): End => endOf(pieces[pieces.length - 1]);

function reaches({ pieces }: Stretch, zMm: number): boolean {
  return pieces.some(({ points }) => points.some(([, , z]) => Math.abs(z - zMm) < LAYER_MM / 2));
}

/** Where the artery, running straight on, soon leaves its heartbeat's slab. */
function leavingPoint(beat: Beat, { point, heading }: End): Vec3 | undefined {
  const ahead = range(STEPS_TO_NEXT_BEAT).map((steps) => moved(point, heading, steps * STEP_MM));
  return ahead.find(([, , z]) => !holds(beat, z));
}

/** The stretches that have been accepted, which vouch for those that join them or share their start angle. */
export class Accepted {
  readonly all: FocusedStretch[] = [];
  /** Stretches whose last piece may lead on. */
  private readonly ends: Stretch[] = [];

  constructor(private readonly beats: Beat[]) {}

  private isTaken(beat: Beat, point: Vec3): boolean {
    return this.all.some((other) => other.beat === beat && other.pieces.some((piece) => isNear(piece, point)));
  }

  /** Whether a place lies in the slices and within the smear of a stretch. A second motion there would spoil both. */
  private isCorrected(beat: Beat, [x, y, z]: Vec3): boolean {
    const covers = ({ points, motion }: Piece): boolean =>
      points.some(
        (point) =>
          Math.abs(point[2] - z) < LAYER_MM &&
          apartMm([x, y], [point[0], point[1]]) < smearRadiusMm(motion) + BESIDE_MM,
      );
    return this.all.some((other) => other.beat === beat && other.pieces.some(covers));
  }

  /** The gantry began its half turn at one angle for all that lies in a slice. */
  private startAngleAt(beat: Beat, points: Vec3[]): number | undefined {
    const sharesSlices = (piece: Piece): boolean =>
      piece.points.some(([, , z]) => points.some((point) => Math.abs(point[2] - z) < LAYER_MM));
    const showsAngle = ({ motion }: Piece): boolean => Math.abs(motion.crescentMm) > TELLING_CRESCENT_MM;
    return this.all.find(
      (other) =>
        other.beat === beat &&
        provesMotion(other.evidence, other.pieces.length) &&
        other.pieces.some(sharesSlices) &&
        other.pieces.some(showsAngle),
    )?.pieces[0].motion.startAngle;
  }

  /** Adds stretches of one artery, with the rest of it in their heartbeats. */
  add(given: FocusedStretch[]): void {
    const stretches = given.filter(({ beat, pieces }) => !pieces.some(({ points }) => this.isTaken(beat, points[0])));
    const first = this.all.length;
    this.all.push(...stretches);
    stretches.forEach((stretch, n) => {
      this.all[first + n] = { ...stretch, pieces: [] };
      const grown = this.extended(reversed(this.extended(stretch)));
      this.all[first + n] = { ...stretch, ...grown };
      this.ends.push(grown, reversed(grown));
    });
  }

  /** Follows each artery into the heartbeats that have no stretch of it yet. */
  resumeAll(): void {
    for (let left; (left = this.ends.shift());) this.resume(left.beat, lastEndOf(left));
  }

  private extended(stretch: Stretch): Stretch {
    const { beat, pieces } = stretch;
    const rivals = this.all.filter(
      (other) => other.beat === beat && other.pieces.some(({ motion }) => !startAlike(motion, pieces[0].motion)),
    );
    // Slices that were found to have another start angle belong to another heartbeat, though no boundary shows.
    const isAnothers = ([, , z]: Vec3): boolean => rivals.some((other) => reaches(other, z)) && !reaches(stretch, z);
    return extended(
      stretch,
      (point) => isAnothers(point) || beat.zone.aortaAt(...point) > 0.99 || this.isTaken(beat, point),
    );
  }

  private resume(left: Beat, end: End): void {
    const leaving = leavingPoint(left, end);
    const point = leaving ?? end.point;
    const beat = this.beats.find((other) => holds(other, point[2]));
    if (!beat || (!leaving && Math.abs(end.heading[2]) < STEEPNESS.upright)) return;
    const onward = moved(point, end.heading, 3 * STEP_MM);
    if (this.isTaken(beat, onward) || this.isCorrected(beat, onward)) return;
    const knownStart = this.startAngleAt(beat, [onward]);
    if (knownStart === undefined && Math.abs(end.heading[2]) < STEEPNESS.showsAngle) return;
    const first = resumed(beat, { ...end, point }, knownStart);
    if (!first || this.isTaken(beat, first.points[first.points.length - 1])) return;
    const evidence = evidenceOf([first]);
    if (!isBetter(evidence)) return;
    let { pieces } = this.extended({ beat, pieces: [first] });
    if (pieces.length > 1 && knownStart === undefined) {
      pieces = focused(pieces, { turns: true });
      // One piece, searched under every start angle, may have focused by chance.
      const next = pieces.slice(1, TELLING_PIECES).filter(({ points }) => steepnessOf(points) > STEEPNESS.upright);
      if (next.length > 0 && !bearsOut(evidenceOf(next))) return;
      ({ pieces } = this.extended({ beat, pieces }));
    }
    this.all.push({ ...this.extended(reversed({ beat, pieces })), evidence });
    this.ends.push({ beat, pieces });
  }
}
