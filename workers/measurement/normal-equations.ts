/** The normal equations of one Gauss-Newton step, for the first `count` of at most `size` unknowns. */
export class NormalEquations {
  private readonly matrix: Float64Array;
  private readonly right: Float64Array;
  private count = 0;

  constructor(private readonly size: number) {
    this.matrix = new Float64Array(size * size);
    this.right = new Float64Array(size);
  }

  reset(count: number): void {
    this.count = count;
    this.matrix.fill(0);
    this.right.fill(0);
  }

  addSample(derivatives: Float64Array, residual: number, weight: number): void {
    const { matrix, right, size, count } = this;
    for (let row = 0; row < count; row++) {
      const weighted = weight * derivatives[row];
      right[row] += weighted * residual;
      for (let column = 0, cell = row * size; column <= row; column++, cell++)
        matrix[cell] += weighted * derivatives[column];
    }
  }

  /** Draws one unknown towards a value that lies `residual` from its present one. */
  addPrior(unknown: number, residual: number, deviation: number): void {
    this.matrix[unknown * (this.size + 1)] += 1 / deviation ** 2;
    this.right[unknown] += residual / deviation ** 2;
  }

  /** By Cholesky's method, in place. The priors keep the matrix positive definite. */
  solve(): Float64Array {
    const { matrix, right, size, count } = this;
    for (let row = 0; row < count; row++) {
      for (let column = 0; column <= row; column++) {
        let sum = matrix[row * size + column];
        for (let n = 0; n < column; n++) sum -= matrix[row * size + n] * matrix[column * size + n];
        matrix[row * size + column] =
          column < row ? sum / matrix[column * (size + 1)] : Math.sqrt(Math.max(sum, 1e-12));
      }
      for (let n = 0; n < row; n++) right[row] -= matrix[row * size + n] * right[n];
      right[row] /= matrix[row * (size + 1)];
    }
    for (let row = count - 1; row >= 0; row--) {
      for (let n = row + 1; n < count; n++) right[row] -= matrix[n * size + row] * right[n];
      right[row] /= matrix[row * (size + 1)];
    }
    return right;
  }
}
