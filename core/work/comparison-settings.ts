import * as z from 'zod';
import { patientBoxSchema } from '../geometry/schemas';

export const comparisonSettingsSchema = z.object({
  /** Null stands for the newest import. */
  referenceId: z.string().nullable(),
  extent: z.enum(['whole', 'box', 'slices']),
  box: patientBoxSchema.nullable(),
});

export type ComparisonSettings = z.infer<typeof comparisonSettingsSchema>;

export const NO_COMPARISON: ComparisonSettings = { referenceId: null, extent: 'whole', box: null };
