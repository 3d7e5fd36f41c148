import * as z from 'zod';
import { patientPointSchema, vec3Schema } from '../geometry/schemas';
import { norm } from '../geometry/vec3';

/** The plane that parts a sac from its parent vessel. */
export const neckPlaneSchema = z.object({
  centre: patientPointSchema,
  /** Points towards the dome. */
  normal: vec3Schema.refine((normal) => norm(normal) > 0, 'the normal has no direction'),
});

const caliperSchema = z.tuple([patientPointSchema, patientPointSchema]);

/** A sac's measures, and where they were taken. */
const aneurysmSchema = z.object({
  volumeMm3: z.number(),
  /** The median diameter of the opening in the neck plane. */
  neckMm: z.number(),
  /** From the neck plane to the top of the dome, at right angles. */
  heightMm: z.number(),
  maxDiameterMm: z.number(),
  /** The largest diameter parallel to the neck plane. */
  domeWidthMm: z.number(),
  /** Of the widest vessel at the neck; null if none shows. */
  parentDiameterMm: z.number().nullable(),
  /** Height over neck. */
  aspectRatio: z.number(),
  /** Dome width over neck. */
  domeToNeckRatio: z.number(),
  /** Height over the parent's diameter. */
  sizeRatio: z.number().nullable(),
  centre: patientPointSchema,
  neck: neckPlaneSchema,
  neckOutline: z.array(patientPointSchema),
  calipers: z.record(z.enum(['neck', 'height', 'maxDiameter', 'domeWidth']), caliperSchema),
  /** Why the figures may be wrong. */
  warnings: z.array(z.string()),
});

export type NeckPlane = z.infer<typeof neckPlaneSchema>;
export type Caliper = z.infer<typeof caliperSchema>;
export type Aneurysm = z.infer<typeof aneurysmSchema>;

/** Work from earlier versions lacks some of the measures. */
const sacMeasuresSchema = aneurysmSchema.partial({
  parentDiameterMm: true,
  sizeRatio: true,
  centre: true,
  warnings: true,
});

export type SacMeasures = z.infer<typeof sacMeasuresSchema>;

/** An aneurysm in the user's work. It lasts as long as the segmentation `id`, which holds its voxels. */
export const measuredSacSchema = sacMeasuresSchema.extend({
  id: z.string(),
  /** A sac that was measured from a mask has none. */
  click: patientPointSchema.optional(),
  /** Of the voxels that were measured. Once those are edited, the engine's `sacFigures` measures them again. */
  maskDigest: z.string().optional(),
  /** Whether the user had already edited the voxels that were measured. */
  hasEdits: z.boolean().optional(),
});

export type MeasuredSac = z.infer<typeof measuredSacSchema>;
