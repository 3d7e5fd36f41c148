import { greatest, rollups } from 'd3-array';
import { median } from '../../../core/statistics';
import type {
  Corrections,
  Lesion,
  NotAssessedReason,
  Place,
  Stretch,
  SuspiciousStretch,
  VesselAnalysis,
  WallPlaque,
} from '../../../core/vessels/analysis';
import type { VesselProfile } from '../profile';
import { gradedSections } from './graded-sections';
import type { GradedSections } from './graded-sections';
import { causeOf } from './grading/causes';
import type { Grader } from './grading/grader';
import { isOccluded, lossOf } from './lesions';
import type { MeasuredArtery } from './measure-tree';
import { Wall } from './plaque';
import type { PsfNoiseModel } from './psf';
import { spansOf } from './trend';
import { rangeOf } from './uncertainty';
import { verdictsOn } from './verdicts';

export interface Reading {
  vessel: VesselAnalysis;
  lesions: Lesion[];
  plaques: WallPlaque[];
  suspicious: SuspiciousStretch[];
  /** Before the user's corrections. */
  originReferenceMm: number;
}

/** An artery that is still this wide where its line ends goes on, or is blocked. Either way it was not followed. */
const UNFINISHED_DIAMETER_MM = 2.5;
/** Where this much is lost and no lesion is graded, the section is not assessed. */
const UNASSESSED_LOSS = 0.25;
/**
 * Such a narrowing is also pointed out if it seems obstructive, and either was nearly graded or lies in a wide artery.
 * Most arteries fade out where their line ends.
 */
const SUSPICIOUS = { loss: 0.495, chance: 0.1, wideMm: 2.5 };

const commonestOf = (reasons: NotAssessedReason[]): NotAssessedReason | undefined =>
  greatest(
    rollups(
      reasons,
      ({ length }) => length,
      (reason) => reason,
    ),
    ([, count]) => count,
  )?.[0];

function stretchesOf({ course, sections, reasons, marks }: GradedSections): Stretch[] {
  const { centreline } = course.lumen;
  const lengthMm = sections.at(-1)?.arcMm ?? 0;
  const extent = ([first, last]: [number, number]): Pick<Stretch, 'fromMm' | 'toMm'> => ({
    fromMm: Math.max(0, (first - 0.5) * centreline.stepMm),
    toMm: Math.min(lengthMm, (last + 0.5) * centreline.stepMm),
  });
  // Doubts shade into each other, so a stretch goes by its commonest. The other reasons are facts, and stay exact.
  const facts: NotAssessedReason[] = ['small', 'outside', 'interpolated', 'capped'];
  const unread = [...facts, undefined].flatMap((fact) =>
    spansOf(
      sections.map(({ assessed }, n) => !assessed && (fact ? reasons[n] === fact : !facts.includes(reasons[n]))),
    ).map((span): Stretch => ({
      kind: 'not-assessed',
      reason: commonestOf(reasons.slice(span[0], span[1] + 1)),
      ...extent(span),
    })),
  );
  const marked = (['calcified', 'stent'] as const).flatMap((kind) =>
    spansOf(marks.map((mark) => mark === kind)).map((span) => ({ kind, ...extent(span) })),
  );
  return [...marked, ...unread];
}

/** `own` are this artery's corrections. `daughtersMm` are the references with which the branches that carry on from this one's end start. */
export function readVessel(
  psf: PsfNoiseModel,
  profile: VesselProfile,
  grader: Grader,
  measured: MeasuredArtery,
  own: Corrections,
  daughtersMm: number[],
): Reading {
  const { id, name } = measured.branch;
  const graded = gradedSections(psf, profile, grader, measured, own, daughtersMm);
  const { course, sections, reasons, automaticMm } = graded;
  const wall = new Wall(graded);
  const placeOf = (first: number, middle: number, last: number): Place => {
    const [fromMm, toMm] = [Math.max(0, first - 1), Math.min(sections.length - 1, last + 1)].map(
      (n) => sections[n].arcMm,
    );
    const { centre, arcMm } = sections[middle];
    return { branch: id, branchName: name, position: centre, arcMm, fromMm, toMm, lengthMm: toMm - fromMm };
  };

  const [lesions, suspicious]: [Lesion[], SuspiciousStretch[]] = [[], []];
  const inLesion = sections.map(() => false);
  const { believed, doubted } = verdictsOn(graded);
  for (const narrowing of doubted) {
    const { first, minimalLumen: at, last, chance } = narrowing;
    const reason = course.signs[at].gap ?? causeOf(course, narrowing) ?? reasons[at];
    const isListed = chance > SUSPICIOUS.chance || sections[at].referenceMm >= SUSPICIOUS.wideMm;
    if (isListed && lossOf(sections[at]) >= SUSPICIOUS.loss)
      suspicious.push({ ...placeOf(first, at, last), reason, range: [0, rangeOf(sections[at])[1]] });
    for (let n = first; n <= last; n++)
      if (!course.signs[n].gap && reasons[n] !== 'small' && lossOf(sections[n]) >= UNASSESSED_LOSS)
        [sections[n].assessed, reasons[n]] = [false, reason];
  }
  for (const [m, narrowing] of believed.entries()) {
    const { first, minimalLumen: at, last } = narrowing;
    const [low, high] = rangeOf(sections[at]);
    const most = (believed[m + 1]?.first ?? sections.length) - 1;
    const [from, to] = wall.extentOf(first, last, inLesion.lastIndexOf(true) + 1, most);
    const plaque = wall.plaqueIn(from, at, to);
    inLesion.fill(true, from, to + 1);
    for (let n = first; n <= last; n++) sections[n].assessed ||= !course.signs[n].gap && reasons[n] !== 'small';
    const isShut = isOccluded(sections, narrowing);
    const diameterStenosis = isShut ? 100 : Math.min(99, 100 * lossOf(sections[at]));
    lesions.push({
      ...placeOf(first, at, last),
      minimalDiameterMm: isShut ? 0 : sections[at].diameterMm,
      minimalAreaMm2: isShut ? 0 : sections[at].areaMm2,
      referenceDiameterMm: sections[at].referenceMm,
      diameterStenosis,
      range: [low, Math.max(high, diameterStenosis)],
      areaStenosis: 100 * (1 - (1 - diameterStenosis / 100) ** 2),
      band: profile.bandOf(diameterStenosis),
      calcified: plaque.type !== 'non-calcified',
      inStent: graded.marks[at] === 'stent',
      plaque,
    });
  }
  const plaques = wall.thickenings(inLesion).map((span) => ({ ...placeOf(...span), plaque: wall.plaqueIn(...span) }));

  const lengthMm = sections.at(-1)?.arcMm ?? 0;
  const stretches = stretchesOf(graded);
  const endMm = Math.max(
    automaticMm.at(-1) ?? Infinity,
    median(sections.slice(-10).map(({ diameterMm }) => diameterMm)) || 0,
  );
  if (daughtersMm.length === 0 && endMm > UNFINISHED_DIAMETER_MM)
    stretches.push({ kind: 'not-assessed', reason: 'unfollowed', fromMm: Math.max(0, lengthMm - 1), toMm: lengthMm });
  stretches.sort((a, b) => a.fromMm - b.fromMm);
  const assessedMm = (lengthMm * sections.filter(({ assessed }) => assessed).length) / Math.max(1, sections.length);
  const isRead = assessedMm > 0 && stretches.every(({ reason }) => !reason || reason === 'small');
  // Plaque without stenosis counts as minimal disease.
  const worst = Math.max(Number(plaques.length > 0), ...lesions.map(({ diameterStenosis }) => diameterStenosis));
  const band = lesions.length > 0 || isRead ? profile.bandOf(worst) : null;
  const plaque = wall.totalOf([...lesions, ...plaques].flatMap((each) => each.plaque ?? []));
  return {
    vessel: { branch: id, name, lengthMm, sections, stretches, assessedMm, plaque, band },
    lesions,
    plaques,
    suspicious,
    originReferenceMm: automaticMm[0] ?? 0,
  };
}
