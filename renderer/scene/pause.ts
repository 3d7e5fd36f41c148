/** With no time given, just long enough for input and drawing to have their turn. */
export function pause(ms = 0): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

const LONGEST_TURN_MS = 12;

/** Gives the steps of a long loop, and lets the window draw between its turns. */
export async function* inTurns<Step>(steps: Iterable<Step>): AsyncGenerator<Step> {
  let turnEnds = 0;
  for (const step of steps) {
    if (performance.now() > turnEnds) {
      await pause();
      turnEnds = performance.now() + LONGEST_TURN_MS;
    }
    yield step;
  }
}
