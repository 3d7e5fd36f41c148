import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export interface Cost {
  seconds: number;
  peakMb?: number;
}

/** One line of the benchmark's table. */
export interface Row {
  job: string;
  ours: Cost;
  peer?: Cost & { name: string };
  /** Accuracy or anything else that the times must be read with. */
  note?: string;
}

export interface Bench {
  /** A folder for this suite's files, removed afterwards. */
  scratch: string;
  /** Whether to add the inputs of ten times the usual size. */
  large: boolean;
  report: (row: Row) => void;
}

export const OSTIUM = [process.execPath, join(import.meta.dirname, '../dist/node/cli.js')];

/** The command line for one of `bench/peers/*.py`. */
export function peerScript(name: string, python = process.env.OSTIUM_PEER_PYTHON ?? 'python3'): string[] {
  return [python, join(import.meta.dirname, 'peers', name)];
}

/** The whole process's quickest time of `repeats` runs, with that run's peak memory and output. */
export function measureProcess(command: string[], repeats = 3): Required<Cost> & { stdout: string } {
  const runs = Array.from({ length: repeats }, () => {
    const started = performance.now();
    const { status, stdout, stderr } = spawnSync('/usr/bin/time', ['-f', '\n%M', ...command], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    const seconds = (performance.now() - started) / 1000;
    if (status !== 0) throw new Error(`${command.join(' ')} failed: ${stderr}`);
    return { seconds, peakMb: Number(stderr.trim().split('\n').at(-1)) / 1024, stdout };
  });
  return runs.reduce((best, run) => (run.seconds < best.seconds ? run : best));
}
