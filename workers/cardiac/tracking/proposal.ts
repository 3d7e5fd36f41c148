import { boxAround } from '../../../core/geometry/box';
import type { PatientBox } from '../../../core/geometry/box';
import { indexOfOffset, toPatient } from '../../../core/geometry/grid';
import type { PatientPoint } from '../../../core/geometry/vec3';
import type { Volume } from '../../../core/image/volume';
import { MinimalPaths } from '../../vessels/paths/minimal-paths';
import { RidgeField } from '../../vessels/paths/ridge-field';
import { ANY_VESSEL } from '../../vessels/tracking/any-vessel';
import { bloodContrast, faintestContrast, intensityModelAround } from '../../vessels/tracking/intensity-model';
import type { IntensityModel } from '../../vessels/tracking/intensity-model';
import { linksFrom } from '../../vessels/tracking/links';
import type { Link } from '../../vessels/tracking/links';
import { FAINTEST_CENTRE } from '../../vessels/tracking/follow';
import { Pieces } from '../../vessels/tracking/pieces';
import type { Node, Piece } from '../../vessels/tracking/pieces';
import type { Pose } from '../../vessels/tracking/pose';
import { seedsOf } from '../../vessels/tracking/seeds';
import type { Scorer } from '../../vessels/tracking/selection';
import { HEART_LABELS } from '../anatomy/heart';
import type { Heart } from '../anatomy/heart';
import { coronaryScorer } from './coronary-scorer';
import { linksBetween, searchAround } from './linking';
import { valueNear } from './place';
import type { ScoringModel } from './scoring-model';

/** The pericardium's outline may be this far out. */
const OUTLINE_MARGIN_MM = 5;
const MOST_RUNS = 300;

/** How far inside the region where arteries are looked for a place is. */
export function depthInRegion({ depthMm }: Heart, place: PatientPoint): number {
  return valueNear(depthMm, place, -Infinity) + OUTLINE_MARGIN_MM;
}

function boxOf({ depthMm: { grid, voxels } }: Heart): PatientBox {
  const [width] = grid.size;
  const rim: PatientPoint[] = [];
  for (let row = 0; row < voxels.length; row += width) {
    const depths = voxels.subarray(row, row + width);
    const first = depths.findIndex((depth) => depth > 0);
    if (first < 0) continue;
    for (const i of [first, depths.findLastIndex((depth) => depth > 0)])
      rim.push(toPatient(grid, indexOfOffset(grid, row + i)));
  }
  return boxAround(rim, OUTLINE_MARGIN_MM);
}

/** The labels are coarse, so the aorta is only where the scan too shows open blood. */
export function aortaIn(field: RidgeField, heart?: Heart, highestRidge = 0.08): (offset: number) => boolean {
  return (offset) =>
    heart !== undefined &&
    field.brightness[offset] > 0.75 &&
    field.ridgeAt(offset) < highestRidge &&
    valueNear(heart.labels, field.placeOf(offset), 0) === HEART_LABELS.aorta;
}

/** Everything in and around a heart that might be an artery, scored, and the ways in which it might be joined. */
export class Proposal {
  /** The scan's own levels. */
  readonly levels: IntensityModel;
  /** The same with fat counted as 0 HU, so that a scan that was clipped there is tracked and scored like any other. */
  readonly model: IntensityModel;
  readonly heart?: Heart;
  readonly scorer: Scorer;
  readonly field: RidgeField;
  readonly pieces: Pieces;
  private readonly paths: MinimalPaths;

  constructor(
    volume: Volume,
    scoring: ScoringModel,
    region: Heart | { centre: PatientPoint; reachMm: number; blood?: number },
    box: PatientBox = 'root' in region ? boxOf(region) : boxAround([region.centre], region.reachMm),
  ) {
    const heart = (this.heart = 'root' in region ? region : undefined);
    const levels = intensityModelAround(volume, 'root' in region ? region.root.centre : region.centre);
    this.levels = { ...levels, blood: 'root' in region ? region.bloodHu : (region.blood ?? levels.blood) };
    this.model = { ...this.levels, background: heart ? 0 : levels.background + 0.15 * bloodContrast(this.levels) };
    this.field = new RidgeField(
      this.model,
      box,
      heart && ((place) => depthInRegion(heart, place)),
      heart && scoring.network,
    );
    this.pieces = new Pieces(this.field, aortaIn(this.field, heart));
    this.scorer = heart ? coronaryScorer(scoring, heart, this.pieces.all) : ANY_VESSEL;
    this.paths = new MinimalPaths(this.field);
  }

  /** Gives each piece as it is found. */
  *grow(seeds: readonly Pose[] = this.seeds()): Generator<Piece> {
    for (const piece of this.pieces.grow(this.model, seeds, MOST_RUNS)) {
      this.scorer.sections(piece, this.field).forEach((score, n) => (piece[n].score = score));
      yield piece;
    }
  }

  private seeds(): Pose[] {
    const { model, field } = this;
    return seedsOf(field, field.guide ? FAINTEST_CENTRE : (0.55 * faintestContrast(model)) / bloodContrast(model));
  }

  /** Links all that was found. */
  links(): Link[] {
    this.pieces.cutAtUnlikely();
    return linksBetween(this.pieces, this.paths, this.heart);
  }

  linksFrom(node: Node, effort: number): Link[] {
    return linksFrom(node, { ...searchAround(node), effort }, this.pieces, this.paths);
  }
}
