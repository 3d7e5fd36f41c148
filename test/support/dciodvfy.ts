import { spawnSync } from 'node:child_process';

/** The errors that dicom3tools' validator finds in a file. */
export function dicomErrors(path: string) {
  const { stderr, error } = spawnSync('dciodvfy', [path], { encoding: 'utf8' });
  if (error) throw error;
  return stderr.split('\n').filter((line) => /\b(Error|Abort)\b/.test(line));
}
