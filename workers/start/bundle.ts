/**
 * The command and the threads are each one script, which the build also compiles to V8's bytecode. Started from that,
 * they spend no time on finding, linking and parsing modules.
 */
// Not imported, since an import of one of Node's modules also loads each of its lazy parts.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { Script } = process.getBuiltinModule('node:vm');

type Wrapper = (module: { exports: unknown }, require: NodeJS.Require, url: string) => void;

/** What a bundle has in place of `import.meta.url`. */
export const BUNDLE_URL = 'bundleUrl';

/** Bytecode suits only the runtime that made it. Any other compiles the bundle as it runs. */
export function bytecodeFile(bundle: string): string {
  return `${bundle}.${process.versions.v8}-${process.platform}-${process.arch}.bytecode`;
}

export function compileBundle(bundle: string): InstanceType<typeof Script> {
  const bytecode = bytecodeFile(bundle);
  return new Script(`(function (module, require, ${BUNDLE_URL}) {${readFileSync(bundle, 'utf8')}\n})`, {
    filename: bundle,
    cachedData: existsSync(bytecode) ? readFileSync(bytecode) : undefined,
  });
}

/** Runs a bundle that lies beside the built file of this code, and gives its exports. */
export function runBundle(name: string): unknown {
  const [module, require] = [{ exports: {} }, createRequire(import.meta.url)];
  (compileBundle(require.resolve(`./${name}.cjs`)).runInThisContext() as Wrapper)(module, require, import.meta.url);
  return module.exports;
}
