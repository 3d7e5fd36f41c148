import { sum } from 'd3-array';
import { evenlySpaced } from '../../../core/geometry/polyline';
import { patientPoint } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import type { Grooves } from '../anatomy/heart';
import { Accepted } from './accepted';
import type { FocusedStretch } from './accepted';
import { focused, pieceOf, withLungSettled } from './autofocus';
import type { Beat } from './beat';
import { findCourse, inParts } from './course';
import { evidenceOf, usualOf } from './evidence';
import { centred, PIECE_POINTS } from './grow';
import { motionOf, startAlike, STILL, travelOf, turnBetween } from './half-scan';
import { ANY_MOTION, motionsBeside } from './possible-motions';
import type { PossibleMotions } from './possible-motions';
import type { SmearPath } from './smear-paths';
import { STEP_MM } from './tube';
import { isBetterOnCourse, isMovingArtery, mayEndCourse, provesMotion, showsArtery } from './verdicts';

/** The paths that moved, in runs that share a heartbeat, whether or not its boundaries show. */
function runsOf(paths: SmearPath[]): SmearPath[][] {
  const runs: SmearPath[][] = [];
  let run: SmearPath[] | undefined;
  for (const path of paths) {
    if (path.motion === STILL || path.points.length < 2) run = undefined;
    else if (run?.[0].beat === path.beat && startAlike(run[0].motion, path.motion)) run.push(path);
    else runs.push((run = [path]));
  }
  return runs;
}

/** A run as pieces in their best focus, without those at its ends that show no artery. */
function stretchOf(run: SmearPath[]): FocusedStretch | undefined {
  const { beat, motion: first } = run[0];
  const startAngle = first.startAngle + sum(run, ({ motion }) => turnBetween(first, motion)) / run.length;
  const guesses = run.flatMap(({ points: line, motion }) => {
    const points = evenlySpaced(
      line.map((point) => patientPoint(...point)),
      STEP_MM,
    );
    return inParts(points, Math.max(1, Math.round(points.length / PIECE_POINTS))).map((part) =>
      centred(withLungSettled(pieceOf(beat, part, motionOf(startAngle, travelOf(motion)), true))),
    );
  });
  const pieces = focused(guesses, { turns: true }).map(centred);
  const each = pieces.map((piece) => evidenceOf([piece]));
  const [from, to] = [each.findIndex(showsArtery), each.findLastIndex(showsArtery) + 1];
  return from < 0 ? undefined : { beat, pieces: pieces.slice(from, to), evidence: usualOf(each.slice(from, to)) };
}

/** The smeared stretches of the artery in one groove. There are none unless one of them, or all together, are beyond doubt. */
function smearsAlong(beats: Beat[], groove: PatientPoint[] | undefined, possibleAt: PossibleMotions): FocusedStretch[] {
  const course = findCourse(beats, groove, possibleAt);
  if (!isMovingArtery(course)) return [];
  const better = runsOf(course.paths).flatMap((run) => {
    const stretch = stretchOf(run);
    if (!stretch || !isBetterOnCourse(stretch.evidence, stretch.pieces.length)) return [];
    const isEnd = run[0] === course.paths[0] || run.at(-1) === course.paths.at(-1);
    return isEnd && !mayEndCourse(stretch.evidence, stretch.pieces.length) ? [] : stretch;
  });
  if (better.length === 0) return [];
  const all = {
    evidence: usualOf(better.map(({ evidence }) => evidence)),
    pieces: better.flatMap(({ pieces }) => pieces),
  };
  return [...better, all].some(({ evidence, pieces }) => provesMotion(evidence, pieces.length)) ? better : [];
}

/** The smeared arteries that can be brought into focus. With no grooves, one artery is sought anywhere. */
export function findSmears(beats: Beat[], grooves?: Grooves): FocusedStretch[] {
  const found = new Accepted(beats);
  found.add(smearsAlong(beats, grooves?.rightAtrioventricular, ANY_MOTION));
  found.resumeAll();
  // The RCA moves about twice as far as any other artery.
  if (grooves && found.all.length > 0)
    found.add(smearsAlong(beats, grooves.leftAtrioventricular, motionsBeside(found.all)));
  return found.all;
}
