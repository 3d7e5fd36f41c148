import type { PatientPoint, Vec3 } from '../../core/geometry/vec3';
import type { Mask } from '../../core/image/mask';
import type { Volume } from '../../core/image/volume';
import type { VesselTree } from '../../core/vessels/tree';

/** Each kind has its own defaults, and reads only the options that apply to it. */
export interface PhantomOptions {
  seed?: number;
  size?: Vec3;
  spacing?: Vec3;
  /** Hearts: no stenosis, calcium or stent. */
  healthy?: boolean;
}

export interface PhantomFacts {
  /** Good places to click. */
  clicks: PatientPoint[];
}

/** A synthetic scan with its truth. */
export interface Phantom<Facts extends PhantomFacts = PhantomFacts> {
  volume: Volume;
  modality: 'CT' | 'MR';
  description: string;
  /** The lumen. */
  truth: Mask;
  tree?: VesselTree;
  /** What else is bright, so that leaks can be counted. */
  labels?: Volume<Uint8Array>;
  /** The contents of `truth.json`. */
  facts: Facts;
}
