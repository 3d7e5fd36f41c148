/** Adam, with weight decay added to the slopes. */
export class Adam {
  private readonly moments: Float32Array;
  private steps = 0;

  constructor(
    private readonly weights: Float32Array,
    private readonly slopes: Float32Array,
    private readonly decay = 0,
  ) {
    this.moments = new Float32Array(2 * weights.length);
  }

  /** Moves the weights down the slopes that were summed since the last step, and clears those. */
  step(rate: number): void {
    const { weights, slopes, moments, decay } = this;
    const unbiased = (rate * Math.sqrt(1 - 0.995 ** ++this.steps)) / (1 - 0.9 ** this.steps);
    for (let n = 0; n < weights.length; n++) {
      const slope = slopes[n] + decay * weights[n];
      const momentum = (moments[2 * n] += 0.1 * (slope - moments[2 * n]));
      const energy = (moments[2 * n + 1] += 0.005 * (slope * slope - moments[2 * n + 1]));
      const moved = weights[n] - (unbiased * momentum) / (Math.sqrt(energy) + 1e-6);
      // Decay takes a dead unit's weights down to denormal numbers, which are very slow.
      weights[n] = Math.abs(moved) < 1e-9 ? 1e-9 : moved;
    }
    slopes.fill(0);
  }
}
