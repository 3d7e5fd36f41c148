import * as z from 'zod';
import { measurementSchema } from '../work/measurement';
import { takes } from './method';

export const measuringContract = {
  /** Adds it, or replaces the one with its id. */
  putMeasurement: takes(measurementSchema).gives(),
  removeMeasurement: takes(z.object({ id: z.string() })).gives(),
};
