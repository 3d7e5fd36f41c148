import fc from 'fast-check';
import type { Grid } from '../../core/geometry/grid';
import { cross, moved, normalized, patientPoint, perpendiculars, scaled } from '../../core/geometry/vec3';

fc.configureGlobal({ seed: 1 });

const between = (min: number, max: number) => fc.integer({ min: min * 100, max: max * 100 }).map((n) => n / 100);
const triple = (value: fc.Arbitrary<number>) => fc.tuple(value, value, value);

export const anyPoint = triple(between(-300, 300)).map((point) => patientPoint(...point));

/** Small grids: oblique, anisotropic and of either handedness. */
export const anyGrid: fc.Arbitrary<Grid> = fc
  .record({
    size: triple(fc.integer({ min: 2, max: 9 })),
    spacing: triple(between(0.25, 3)),
    origin: anyPoint,
    normal: triple(between(-1, 1)).filter((vector) => Math.hypot(...vector) > 0.1),
    turn: between(0, 6),
    mirrored: fc.boolean(),
  })
  .map(({ normal, turn, mirrored, ...grid }) => {
    const k = normalized(normal);
    const [u, v] = perpendiculars(k);
    const i = moved(scaled(u, Math.cos(turn)), v, Math.sin(turn));
    return { ...grid, axes: [i, cross(k, i), scaled(k, mirrored ? -1 : 1)] };
  });
