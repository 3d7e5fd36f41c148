import * as z from 'zod';
import type { PatientBox } from './box';
import { patientPoint } from './vec3';
import type { PatientPoint, Vec3 } from './vec3';

export const vec3Schema: z.ZodType<Vec3> = z.tuple([z.number(), z.number(), z.number()]);

export const patientPointSchema: z.ZodType<PatientPoint> = vec3Schema.transform((point) => patientPoint(...point));

export const patientBoxSchema: z.ZodType<PatientBox> = z.object({ min: patientPointSchema, max: patientPointSchema });
