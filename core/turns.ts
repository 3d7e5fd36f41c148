export type InTurn = <Result>(step: () => Result | Promise<Result>) => Promise<Result>;

/** A queue whose steps run one after another, in the order asked. One that fails does not stop the next. */
export function takingTurns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => {
    const turn = last.then(step);
    last = turn.catch(() => undefined);
    return turn;
  };
}
