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
import type { SmearPath } from './smear-paths';
import { STEP_MM } from './tube';
import { isBetterOnCourse, isMovingArtery, provesMotion, showsArtery } from './verdicts';

/** The paths that moved, in runs that share a heartbeat, whether or not its boundaries show. */
function runsOf(paths: SmearPath[]): SmearPath[][] {
  const runs: SmearPath[][] = [];
  let before: SmearPath | undefined;
  for (const path of paths) {
    const isMoving = path.motion !== STILL && path.points.length > 1;
    if (isMoving && before?.beat === path.beat && startAlike(before.motion, path.motion)) runs.at(-1)?.push(path);
    else if (isMoving) runs.push([path]);
    before = isMoving ? path : undefined;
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

/** The smeared stretches of the artery in one groove. There are none unless one of them is beyond doubt. */
function smearsAlong(beats: Beat[], groove?: PatientPoint[]): FocusedStretch[] {
  const course = findCourse(beats, groove);
  if (!isMovingArtery(course)) return [];
  const better = runsOf(course.paths)
    .flatMap((run) => stretchOf(run) ?? [])
    .filter(({ evidence, pieces }) => isBetterOnCourse(evidence, pieces.length));
  return better.some(({ evidence, pieces }) => provesMotion(evidence, pieces.length)) ? better : [];
}

/** The smeared arteries that can be brought into focus. With no grooves, one artery is sought anywhere. */
export function findSmears(beats: Beat[], grooves?: Grooves): FocusedStretch[] {
  const found = new Accepted(beats);
  found.add(smearsAlong(beats, grooves?.rightAtrioventricular));
  // The RCA moves about twice as far as any other artery.
  if (grooves && found.all.length > 0) found.add(smearsAlong(beats, grooves.leftAtrioventricular));
  return found.all;
}
