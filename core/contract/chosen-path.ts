import * as z from 'zod';

/** Stands for a file or folder that the user chose. Only the main process can turn it back into a path. */
export interface ChosenPath {
  token: string;
  /** Its last part, for showing. */
  name: string;
}

export type Access = 'read' | 'write';

export const chosenPathSchema: z.ZodType<ChosenPath> = z.object({ token: z.string(), name: z.string() });
