/**
 * The values below which each of `shares` of the values lie; of no values, NaN. Each is one of the values, where
 * d3-array would blend two, and so give a level that lies between two tissues.
 */
export function quantiles(values: ArrayLike<number>, shares: readonly number[]): number[] {
  const sorted = new Float64Array(values).sort();
  return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))] ?? NaN);
}

export function quantile(values: ArrayLike<number>, share: number): number {
  return quantiles(values, [share])[0];
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let n = 0; n < values.length; n++) sum += values[n];
  return sum / values.length;
}

export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}

/** The items within `reach` places of item `n`. */
export function near<Item>(items: readonly Item[], n: number, reach: number): Item[] {
  return items.slice(Math.max(0, n - reach), n + reach + 1);
}

/** 1 up to `inner`, falling smoothly to 0 at `outer`. */
export function taper(value: number, inner: number, outer: number): number {
  const share = value <= inner ? 1 : value >= outer ? 0 : (outer - value) / (outer - inner);
  return share * share * (3 - 2 * share);
}

export const probability = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));
