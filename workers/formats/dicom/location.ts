import { openFile } from '../bytes';
import type { Bytes } from '../bytes';
import { zipEntryBytes } from '../zip';
import type { ZipEntry } from '../zip';

/** A file on disk, or an entry of the ZIP archive at `path`. */
export interface Location {
  path: string;
  entry?: ZipEntry;
  /** What messages call it. */
  name: string;
}

export async function withBytes<Result>(
  { path, entry }: Location,
  use: (bytes: Bytes) => Result | Promise<Result>,
): Promise<Result> {
  const file = openFile(path);
  try {
    return await use(entry ? zipEntryBytes(file, entry) : file);
  } finally {
    file.close();
  }
}
