import * as z from 'zod';
import { patientPointSchema, vec3Schema } from '../geometry/schemas';

/** A ruler has its two ends; an angle, an end, its vertex and the other end; a region, its centre and a point on its rim. */
export const POINT_COUNTS = { ruler: 2, angle: 3, region: 2 } as const;

export const measurementSchema = z
  .object({
    id: z.uuid(),
    kind: z.enum(['ruler', 'angle', 'region']),
    points: z.array(patientPointSchema),
    /** The slice that it was drawn in, with the directions of the screen's axes at the time. */
    view: z.enum(['axial', 'coronal', 'sagittal']),
    right: vec3Schema,
    down: vec3Schema,
  })
  .refine(({ kind, points }) => points.length === POINT_COUNTS[kind]);

export type Measurement = z.infer<typeof measurementSchema>;
