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
  /** One that was `stopped` at its cap would have taken longer. */
  peer?: Cost & { name: string; stopped?: boolean };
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

type Run = Required<Cost> & { stdout: string; stopped: boolean };

/** What `timeout` exits with when it has ended its command. */
const TIMED_OUT = 124;
/** A run that takes longer varies too little to be worth repeating. */
const LONGEST_REPEATED_SECONDS = 4;

function runOnce(command: string[], capSeconds?: number): Run {
  const cap = capSeconds === undefined ? [] : ['timeout', String(capSeconds)];
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync('/usr/bin/time', ['-f', '\n%M', ...cap, ...command], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  const seconds = (performance.now() - started) / 1000;
  const stopped = status === TIMED_OUT;
  if (status !== 0 && !stopped) throw new Error(`${command.join(' ')} failed: ${stderr}`);
  return { seconds, peakMb: Number(stderr.trim().split('\n').at(-1)) / 1024, stdout, stopped };
}

/** The whole process's quickest time of up to `repeats` runs, with that run's peak memory and output. */
export function measureProcess(command: string[], repeats = 3, capSeconds?: number): Run {
  let best = runOnce(command, capSeconds);
  for (let n = 1; n < repeats && best.seconds < LONGEST_REPEATED_SECONDS; n++) {
    const run = runOnce(command, capSeconds);
    if (run.seconds < best.seconds) best = run;
  }
  return best;
}

/** The JSC of two mask files. */
export function jaccardOfFiles(mask: string, truth: string): number {
  return (JSON.parse(runOnce([...OSTIUM, 'compare', mask, truth, '--json']).stdout) as { jaccard: number }).jaccard;
}
