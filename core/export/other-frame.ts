import { InputError } from '../errors';

/** Contours whose coordinates are another scan's. Between processes only its `name` tells it apart. */
export class OtherFrameError extends InputError {
  static readonly NAME = 'OtherFrameError';
  override readonly name: string = OtherFrameError.NAME;
}

export function isOtherFrame(error: unknown): boolean {
  return error instanceof Error && error.name === OtherFrameError.NAME;
}
