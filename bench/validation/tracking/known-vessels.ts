/** The true vessels of a scan, from a phantom's truth or a real heart's landmarks, and which nodes lie on them. */
import { least } from 'd3-array';
import { arcLengths, eased, evenlySpaced, nearestIndex, tangentAt } from '../../../core/geometry/polyline';
import { distance, dot } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import { mean, near } from '../../../core/statistics';
import type { BranchId } from '../../../core/vessels/branches';
import { nearestOnTubes } from '../../../core/vessels/nearest-on-tree';
import { MinimalPaths } from '../../../workers/vessels/paths/minimal-paths';
import type { Node, Piece, Pieces } from '../../../workers/vessels/tracking/pieces';
import type { PhantomTruth } from './cases';
import type { MarkedVessel } from './landmarks';

export interface KnownArtery {
  name: string | null;
  points: PatientPoint[];
  arcsMm: number[];
  /** How far from each point a node is surely on the artery, and how far its motion smear may reach. */
  reachesMm: number[];
  smearsMm: number[];
  /** Between two landmarks that lie far apart, the way is a guess. */
  isGuessed: boolean[];
  parent?: KnownArtery;
  /** The length of the way from the ostium to its first point. */
  depthMm: number;
}

export interface KnownVessels {
  arteries: KnownArtery[];
  veins: { points: PatientPoint[] }[];
  /** Whether every artery is among them. */
  isComplete: boolean;
}

/** Where a node lies on a known artery, and the way along its piece that blood flows. */
export interface Match {
  artery: KnownArtery;
  /** From the ostium. */
  depthMm: number;
  way: number;
}

/** A node that is absent is known to be no artery's. */
export type Labels = Map<Node, Match | 'unknown'>;

const LONGEST_SURE_MM = 21;
/** Motion correction may bring an RCA into focus well away from the smear on which it was marked. */
const MARKED_REACH_MM = { sharp: 1.6, smeared: 5, moving: 10 };
/** A smear reaches this share of the artery's travel from its middle. */
const SMEAR_SHARE = 0.4;

function arteryOf(line: Omit<KnownArtery, 'arcsMm' | 'depthMm'>): KnownArtery {
  const { points, parent } = line;
  const depthMm = parent ? parent.depthMm + parent.arcsMm[nearestIndex(parent.points, points[0])] : 0;
  return { ...line, arcsMm: arcLengths(points), depthMm };
}

export function phantomVessels({ tree, veins, motion }: PhantomTruth): KnownVessels {
  const arteries = new Map<BranchId | null, KnownArtery>();
  for (const { id, name, points, radii, parent } of tree.branches) {
    const samples = motion.find(({ branch }) => branch === id)?.samples ?? [];
    const travelAt = (point: PatientPoint): number =>
      least(samples, ({ position }) => distance(position, point))?.travelMm ?? 0;
    const reachesMm = radii.map((mm) => Math.max(1.2, mm + 0.4));
    const smearsMm = points.map((point, n) => reachesMm[n] + SMEAR_SHARE * travelAt(point));
    arteries.set(id, arteryOf({ name, points, reachesMm, smearsMm, isGuessed: [], parent: arteries.get(parent) }));
  }
  return { arteries: [...arteries.values()], veins: veins.branches, isComplete: true };
}

/** The landmarks, joined by minimal paths, and each artery joined to the aorta or to the nearest one before it. */
export function markedVessels(marked: MarkedVessel[], { field, isInPool }: Pieces): KnownVessels {
  const paths = new MinimalPaths(field);
  const ostiumNear = (mark: PatientPoint): PatientPoint => {
    let ostium = mark;
    paths.search(field.offsetOf(mark), (offset, total) => {
      if (isInPool(offset)) ostium = field.placeOf(offset);
      return ostium !== mark || total > 200 ? undefined : field.costAt(offset);
    });
    return ostium;
  };
  const roots = ['LM', 'RCA', ...(marked.some(({ name }) => name === 'LM') ? [] : ['LAD', 'LCX'])];
  const known: KnownVessels = { arteries: [], veins: [], isComplete: false };
  for (const { name, points: marks, smeared = [] } of marked) {
    const nearestOn = ({ points }: KnownArtery): PatientPoint => points[nearestIndex(points, marks[0])];
    const isBranch = name !== 'vein' && !roots.includes(name);
    const parent = isBranch ? least(known.arteries, (other) => distance(nearestOn(other), marks[0])) : undefined;
    const start = parent ? nearestOn(parent) : name === 'vein' ? marks[0] : ostiumNear(marks[0]);
    const line = marks.flatMap((mark, n) => {
      const from = marks[n - 1] ?? start;
      const isSmeared = smeared.includes(n) || smeared.includes(n - 1);
      const isGuessed = distance(from, mark) > LONGEST_SURE_MM;
      return (distance(from, mark) > 2 * LONGEST_SURE_MM ? evenlySpaced([from, mark], 1) : paths.between(from, mark))
        .slice(Math.min(n, 1))
        .map((point) => ({ point, isSmeared, isGuessed }));
    });
    const points = eased(
      line.map(({ point }) => point),
      3,
    );
    if (name === 'vein') known.veins.push({ points });
    else {
      const reachesMm = line.map(() => MARKED_REACH_MM.sharp);
      const smearsMm = line.map(
        ({ isSmeared }) => MARKED_REACH_MM[name === 'RCA' ? 'moving' : isSmeared ? 'smeared' : 'sharp'],
      );
      const isGuessed = line.map((each) => each.isGuessed);
      known.arteries.push(arteryOf({ name, points, reachesMm, smearsMm, isGuessed, parent }));
    }
  }
  return known;
}

/** Every large artery of a real heart was marked, so a wide vessel that was not is something else. */
const isSlim = ({ piece, index }: Node): boolean =>
  mean(near(piece, index, 6).map(({ radiusMm, level }) => radiusMm * level)) < 0.8;

/** What continues or leaves a marked artery is unknown, unless it is a marked vein, wide, or a stub. */
function markUnknown(pieces: readonly Piece[], labels: Labels, veins: Set<Node>): void {
  const spread = (from: Node): void => {
    for (const way of [1, -1]) {
      for (let at = from.piece[from.index + way]; at && !labels.has(at); at = from.piece[at.index + way]) {
        if (veins.has(at)) break;
        if (isSlim(at)) labels.set(at, 'unknown');
      }
    }
  };
  // A marked vein goes on as far as its run does, unless that turns into a marked artery.
  for (const piece of new Set([...veins].map((node) => node.piece)))
    if (!piece.some((node) => labels.has(node))) for (const node of piece) veins.add(node);
  for (const node of [...labels.keys()]) spread(node);
  const ends = pieces.filter((piece) => piece.length > 12).flatMap((piece) => [piece[0], piece[piece.length - 1]]);
  for (let round = 0; round < 2; round++) {
    const reached = [...labels.keys()];
    for (const end of ends) if (reached.some(({ centre }) => distance(centre, end.centre) < 7)) spread(end);
  }
}

/** A true line lies in the empty middle of a smear. So the node nearest to it counts, and the rest of the smear is unknown. */
export function labelsOf(
  pieces: readonly Piece[],
  { arteries, veins, isComplete }: KnownVessels,
): { labels: Labels; inVeins: Set<Node> } {
  const [onArteries, onVeins] = [nearestOnTubes(arteries), nearestOnTubes(veins)];
  const nearestMm = arteries.map(({ points }) => points.map(() => Infinity));
  const inVeins = new Set<Node>();
  const beside = pieces.flat().flatMap((node) => {
    const { tube, segment, distanceMm } = onArteries(node.centre);
    const artery = arteries[tube];
    const isSure = distanceMm < artery.reachesMm[segment];
    const veinMm = isSure ? Infinity : onVeins(node.centre).distanceMm;
    if (veinMm < MARKED_REACH_MM.sharp) for (const each of near(node.piece, node.index, 8)) inVeins.add(each);
    if (distanceMm > Math.min(veinMm, artery.smearsMm[segment])) return [];
    const along = dot(node.tangent, tangentAt(artery.points, segment, 4));
    const way = Math.abs(along) < 0.45 || artery.isGuessed[segment] ? 0 : Math.sign(along);
    if (way !== 0) nearestMm[tube][segment] = Math.min(nearestMm[tube][segment], distanceMm);
    return [{ node, tube, segment, distanceMm, way, isSure }];
  });
  const labels: Labels = new Map();
  for (const { node, tube, segment, distanceMm, way, isSure } of beside) {
    const artery = arteries[tube];
    const bestMm = Math.min(...near(nearestMm[tube], segment, 3));
    const match = { artery, depthMm: artery.depthMm + artery.arcsMm[segment], way };
    if (way !== 0 && (isSure || distanceMm < bestMm + 1)) labels.set(node, match);
    else if (isSure || bestMm > artery.reachesMm[segment] / 2) labels.set(node, 'unknown');
  }
  if (!isComplete) markUnknown(pieces, labels, inVeins);
  return { labels, inVeins };
}
