import { createRequire } from 'node:module';

/** The path of a file under `dist/`, whether this code runs from source, from the build or from the package. */
export function builtFile(name: string): string {
  return createRequire(import.meta.url).resolve(`#dist/${name}`);
}
