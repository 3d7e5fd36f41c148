/**
 * The lower triangle of AᵀA for the first `columns` columns of the 32-bit matrix A. Pointers are byte addresses, and
 * the rows of both matrices are `width` floats apart, which must be a multiple of four.
 */
export function gram(target: usize, matrix: usize, rows: usize, columns: usize, width: usize): void {
  const end = matrix + ((rows * width) << 2);
  for (let i: usize = 0; i < columns; i++) {
    for (let j: usize = 0; j <= i; j += 4) {
      let sum = f32x4.splat(0);
      for (let row = matrix; row < end; row += width << 2) {
        sum = f32x4.add(sum, f32x4.mul(v128.load32_splat(row + (i << 2)), v128.load(row + (j << 2))));
      }
      v128.store(target + ((i * width + j) << 2), sum);
    }
  }
}
