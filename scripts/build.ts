/** Builds `dist/`. Arguments name the parts to build (kernels, node, window); with none, all are built. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { build as bundle } from 'esbuild';
import type { BuildOptions } from 'esbuild';
import { dependencies } from '../package.json';
import { BUNDLE_URL, bytecodeFile, compileBundle } from '../workers/start/bundle';

process.chdir(join(import.meta.dirname, '..'));

function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Each file directly in the kernels' folder becomes a wasm module. */
function buildKernels(): void {
  const folder = 'native-assets/kernels';
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const newestSource = Math.max(...files.map((file) => modifiedAt(join(folder, file))));
  mkdirSync('dist/kernels', { recursive: true });
  for (const file of files.filter((name) => name.endsWith('.ts') && name === basename(name))) {
    const output = `dist/kernels/${basename(file, '.ts')}.wasm`;
    if (modifiedAt(output) > newestSource) continue;
    const options = [join(folder, file), '--config', join(folder, 'asconfig.json'), '--outFile', output];
    execFileSync(process.execPath, ['node_modules/assemblyscript/bin/asc.js', ...options], { stdio: 'inherit' });
  }
}

/** Libraries are bundled, for a quick start, except `dependencies`: those load files of their own as they run. */
const FOR_NODE = {
  outdir: 'dist/node',
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['electron', ...Object.keys(dependencies)],
  logLevel: 'warning',
} satisfies BuildOptions;

/** Larger than all the rest together, and needed only for a plot, so each is a file of its own. */
const LARGE_LIBRARIES = { plot: '@observablehq/plot', dom: 'linkedom' };

/** See workers/start/bundle.ts. */
async function buildCommandAndThread(): Promise<void> {
  const asScripts = { ...FOR_NODE, format: 'cjs', outExtension: { '.js': '.cjs' } } as const;
  const entryPoints = { cli: 'main/cli/cli.ts', thread: 'workers/pool/thread.ts' };
  const largeFiles = Object.entries(LARGE_LIBRARIES).map(
    ([name, library]) => [library, `#dist/node/${name}.cjs`] as const,
  );
  await Promise.all([
    bundle({ ...FOR_NODE, format: 'esm', entryPoints: ['workers/start/cli.ts', 'workers/start/thread.ts'] }),
    bundle({ ...asScripts, entryPoints: LARGE_LIBRARIES }),
    bundle({
      ...asScripts,
      entryPoints,
      minifyWhitespace: true,
      lineLimit: 200,
      alias: Object.fromEntries(largeFiles),
      external: [...FOR_NODE.external, '#dist/*'],
      define: { 'import.meta.url': BUNDLE_URL },
      supported: { 'dynamic-import': false },
    }),
  ]);
  for (const name of Object.keys(entryPoints)) {
    const file = `dist/node/${name}.cjs`;
    // Every function is compiled, but the bytecode must be stamped with the flags that it will run under.
    setFlagsFromString('--no-lazy');
    const script = compileBundle(file);
    setFlagsFromString('--lazy');
    writeFileSync(bytecodeFile(file), script.createCachedData());
  }
}

async function buildNode(): Promise<void> {
  rmSync('dist/node', { recursive: true, force: true });
  await buildCommandAndThread();
  await bundle({
    ...FOR_NODE,
    entryPoints: { main: 'main/app/main.ts', engine: 'workers/engine/engine.ts' },
    splitting: true,
    format: 'esm',
    // Bundled CommonJS libraries still call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  });
  // A sandboxed preload must be CommonJS.
  await bundle({
    entryPoints: ['main/app/preload.ts'],
    outfile: 'dist/node/preload.cjs',
    bundle: true,
    format: 'cjs',
    external: ['electron'],
  });
}

async function buildWindow(): Promise<void> {
  const { build } = await import('vite');
  await build();
}

const parts: Record<string, () => void | Promise<void>> = {
  kernels: buildKernels,
  node: buildNode,
  window: buildWindow,
};
const chosen = process.argv.slice(2);
for (const part of chosen.length > 0 ? chosen : Object.keys(parts)) await parts[part]();
