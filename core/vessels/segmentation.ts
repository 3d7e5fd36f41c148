import * as z from 'zod';
import { patientBoxSchema } from '../geometry/schemas';
import {
  MIXTURES,
  ORIENTATIONS,
  SEGMENTATION_DEFAULTS as defaults,
  SEGMENTATION_METHODS,
} from './segmentation-choices';

export const segmentationOptionsSchema = z.object({
  method: z.enum(SEGMENTATION_METHODS).default(defaults.method),
  /** From 0 (only what is certain) to 1 (fainter vessels and wider walls). */
  sensitivity: z.number().min(0).max(1).default(defaults.sensitivity),
  /** Nothing outside it is labelled. */
  box: patientBoxSchema.optional(),
  /** For `losp`, `ml` and `mll`. Left out, it is the one that fits the histogram better. */
  mixture: z.enum(MIXTURES).optional(),
  /** For `losp`, as are the rest. */
  orientation: z.enum(ORIENTATIONS).default(defaults.orientation),
  /** The reach of the geometric closeness, in units of the smallest spacing. */
  sigmaG: z.number().positive().default(defaults.sigmaG),
  /** The tolerance of the orientation similarity. */
  sigmaH: z.number().positive().default(defaults.sigmaH),
  /** The weight of linear orientation, and `mll`'s one weight. Left out, it is derived from the data. */
  beta1: z.number().min(0).optional(),
  /** The weight of planar orientation. Left out, it is derived from the data. */
  beta2: z.number().min(0).optional(),
});

/** What a caller gives: every field may be left out. */
export type SegmentationOptions = Partial<z.output<typeof segmentationOptionsSchema>>;

/** The same with the defaults filled in. */
export type SegmentationSettings = z.output<typeof segmentationOptionsSchema>;

/** Bin n holds the values from `start + n * binWidth` up to the next bin's. */
export interface Histogram {
  start: number;
  binWidth: number;
  counts: number[];
}

/** One term of the fitted mixture, ready to draw over the histogram. */
export interface MixtureCurve {
  shape: 'maxwell' | 'gaussian' | 'uniform';
  label: 'background' | 'vessel';
  /** Its share of the voxels. */
  weight: number;
  /** The count that it predicts in each bin of the histogram. */
  counts: number[];
}

export interface SegmentationSummary {
  voxels: number;
  volumeMl: number;
  /** Sweeps of iterated conditional modes. */
  iterations: number;
  histogram: Histogram;
  components: MixtureCurve[];
  /** The value above which the mixture alone calls a voxel vessel. */
  threshold: number;
  /** The prior's weights as used, for `losp` and (the first only) `mll`. */
  beta1?: number;
  beta2?: number;
}
