import * as z from 'zod';
import { measurementSchema } from '../work/measurement';
import { chosenPathSchema } from './chosen-path';
import { takes } from './method';

export const viewingContract = {
  /** Adds it, or replaces the one with its id. */
  putMeasurement: takes(measurementSchema).gives(),
  removeMeasurement: takes(z.object({ id: z.string() })).gives(),
  savePicture: takes(
    z.object({ file: chosenPathSchema, png: z.custom<Uint8Array>((png) => png instanceof Uint8Array) }),
  ).gives(),
};
