import { stepsInCube } from '../../../core/geometry/directions';
import { dot, norm } from '../../../core/geometry/vec3';
import type { PatientPoint } from '../../../core/geometry/vec3';
import { mean, near } from '../../../core/statistics';
import { LATTICE_MM } from '../paths/ridge-field';
import type { RidgeField } from '../paths/ridge-field';
import { follow } from './follow';
import type { IntensityModel } from './intensity-model';
import { reversed } from './pose';
import type { Pose } from './pose';
import { refined } from './refine';
import type { Section } from './section';

/** A cross-section in its piece. */
export interface Node extends Section {
  piece: Piece;
  index: number;
  /** The log odds that it belongs to the tree. */
  score: number;
  /** Its whole piece is unlikely, so links pass through it as through any other place. */
  isUnlikely?: boolean;
  /** It counts as a vessel, because it is in the tree or the reader has clicked on it. */
  isVouched?: boolean;
  /** It is part of the tree that is being added to. */
  isInTree?: boolean;
}

/** An unbranched stretch of something like a vessel, in no particular direction. */
export type Piece = Node[];

const FEWEST_STEPS = 5;
/** A piece keeps other runs this far outside its wall. */
const MARGIN_MM = 0.5;
/** A stretch is unlikely if its mean score, over this many nodes on each side, is lower. */
const UNLIKELY = { score: -3.5, nodes: 5 };
const BALL = stepsInCube(9)
  .map((step) => ({ step, mm: LATTICE_MM * norm(step) }))
  .sort((a, b) => a.mm - b.mm);

/** Runs the filter from many seeds, and never twice through one lumen. */
export class Pieces {
  readonly all: Piece[] = [];
  private readonly nodes: (Node | undefined)[] = [undefined];
  /** For each point of the field, the number of the node whose lumen holds it. */
  private readonly owners: Uint32Array;
  private readonly tried: Uint8Array;
  private readonly ballStrides: Int32Array;

  constructor(
    readonly field: RidgeField,
    /** The blood pool that feeds the tree. Runs stop at it. */
    readonly isInPool: (offset: number) => boolean,
  ) {
    this.owners = new Uint32Array(field.brightness.length);
    this.ballStrides = Int32Array.from(BALL, ({ step }) => dot(step, field.strides));
    this.tried = new Uint8Array(field.brightness.length);
  }

  nodeAt(offset: number): Node | undefined {
    return this.nodes[this.owners[offset]];
  }

  private forEachWithin(centre: PatientPoint, reachMm: number, visit: (offset: number) => void): void {
    const middle = this.field.offsetOf(centre);
    for (let n = 0; middle >= 0 && n < BALL.length && BALL[n].mm <= reachMm; n++) visit(middle + this.ballStrides[n]);
  }

  add(sections: readonly Section[]): Piece {
    const piece: Piece = [];
    for (const section of sections) {
      const node: Node = { ...section, piece, index: piece.length, score: 0 };
      const number = this.nodes.push(node) - 1;
      this.forEachWithin(node.centre, node.radiusMm + MARGIN_MM, (offset) => (this.owners[offset] ||= number));
      piece.push(node);
    }
    this.all.push(piece);
    return piece;
  }

  /** Cuts each piece where it turns from likely to unlikely, as when a run has strayed from its vessel. */
  cutAtUnlikely(): void {
    for (const whole of this.all.splice(0)) {
      const scores = whole.map(({ score }) => score);
      let piece: Piece = [];
      whole.forEach((node, n) => {
        node.isUnlikely = mean(near(scores, n, UNLIKELY.nodes)) < UNLIKELY.score;
        if (node.isUnlikely !== piece[0]?.isUnlikely) this.all.push((piece = []));
        [node.piece, node.index] = [piece, piece.push(node) - 1];
      });
    }
    for (const piece of this.all)
      if (piece.length < FEWEST_STEPS) for (const node of piece) node.isUnlikely ||= !node.isInTree;
  }

  private readonly isOpen = (place: PatientPoint): boolean => {
    const offset = this.field.offsetOf(place);
    return offset >= 0 && this.owners[offset] === 0 && !this.isInPool(offset);
  };

  /** Follows each seed both ways, and the forks met on the way, for at most `mostRuns` runs. Gives each new piece. */
  *grow(model: IntensityModel, seeds: readonly Pose[], mostRuns: number): Generator<Piece> {
    const { guide } = this.field;
    const waiting = seeds.toReversed();
    for (let runs = 0, seed = waiting.pop(); seed && runs < mostRuns; seed = waiting.pop()) {
      if (!this.isOpen(seed.centre) || this.tried[this.field.offsetOf(seed.centre)]) continue;
      runs++;
      const ahead = follow(model, seed, this.isOpen, guide);
      // The way ahead is closed to the second run, which might else turn round into it.
      const taken = new Set<number>();
      for (const { centre } of ahead.poses.slice(FEWEST_STEPS)) this.forEachWithin(centre, 1.2, (at) => taken.add(at));
      const isStillOpen = (place: PatientPoint): boolean =>
        this.isOpen(place) && !taken.has(this.field.offsetOf(place));
      const behind = follow(model, reversed(seed), isStillOpen, guide);
      const poses = [...behind.poses.toReversed(), ...ahead.poses.slice(1)];
      for (const { centre, radiusMm } of [seed, ...poses])
        this.forEachWithin(centre, radiusMm + 2 * MARGIN_MM, (offset) => (this.tried[offset] = 1));
      if (poses.length < FEWEST_STEPS) continue;
      waiting.push(...ahead.forks, ...behind.forks);
      const rough = { points: poses.map(({ centre }) => centre), radii: poses.map(({ radiusMm }) => radiusMm) };
      yield this.add(refined(model, rough, guide));
    }
  }
}
