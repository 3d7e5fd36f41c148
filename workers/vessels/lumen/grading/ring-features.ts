/**
 * What the image round each section says of where its contrast went. Plaque takes the blood's place and leaves the
 * tissue around as it is. Motion and a step only move the contrast, into arms and crescents with shadows between them.
 * No feature changes when the section is turned or mirrored.
 */
import { clamp } from '../../../../core/statistics';
import { COSINES, MIDDLE, RING, RING_COUNT, SINES, SPOKES } from '../rings';
import type { Rings } from '../rings';
import type { Signs } from '../signs';

/** A share of the blood's value that noise alone may make. */
const SLIGHT = 0.05;
/** In sections: where the look is compared with this section's. */
const FLANK = 10;

/** A size whose small values matter, on a scale on which its large ones do not swamp them. */
export const compressed = (value: number, small: number): number =>
  Math.sqrt(Math.abs(value) / small + 1) * Math.sign(value) - Math.sign(value);

/** In shares of the blood. All scans are read as if clipped at 0 HU, as the real ones that taught the network were. */
function sharesOf({ rings, bloodHu }: Signs): Rings {
  const shares = rings.slice();
  for (let n = 0; n <= MIDDLE; n++) {
    const share = Math.max(0, rings[n] / bloodHu);
    shares[n] = share > 1 ? 2 * Math.sqrt(share) - 1 : share;
  }
  return shares;
}

/** The wave that goes `order` times round a ring, by its cosine and its sine. */
function waveOf(rings: Rings, ring: number, order: number): [number, number] {
  let byCos = 0;
  let bySin = 0;
  for (let spoke = 0; spoke < SPOKES; spoke++) {
    byCos += rings[ring * SPOKES + spoke] * COSINES[(order * spoke) % SPOKES];
    bySin += rings[ring * SPOKES + spoke] * SINES[(order * spoke) % SPOKES];
  }
  return [(2 * byCos) / SPOKES, (2 * bySin) / SPOKES];
}

const sizeOf = (wave: number[]): number => Math.sqrt(wave[0] * wave[0] + wave[1] * wave[1]);

function addLook(features: number[], shares: Rings): void {
  // Waves are also taken towards the brightest side, on which any calcium or plaque lies.
  const [edge, wall] = [waveOf(shares, RING.edge, 1), waveOf(shares, RING.wall, 1)];
  const side = [edge[0] + wall[0], edge[1] + wall[1]];
  const [x, y] = [side[0] / (sizeOf(side) + SLIGHT), side[1] / (sizeOf(side) + SLIGHT)];
  features.push(shares[MIDDLE]);
  for (let ring = 0; ring < RING_COUNT; ring++) {
    let [sum, least, most] = [0, Infinity, 0];
    for (let n = ring * SPOKES; n < (ring + 1) * SPOKES; n++) {
      sum += shares[n];
      least = Math.min(least, shares[n]);
      most = Math.max(most, shares[n]);
    }
    const [first, second] = [waveOf(shares, ring, 1), waveOf(shares, ring, 2)];
    features.push(
      sum / SPOKES,
      least,
      most,
      compressed(first[0] * x + first[1] * y, SLIGHT),
      compressed(second[0] * (x * x - y * y) + second[1] * 2 * x * y, SLIGHT),
      compressed(sizeOf(first), SLIGHT),
      compressed(sizeOf(second), SLIGHT),
      compressed(sizeOf(waveOf(shares, ring, 3)), SLIGHT),
    );
  }
}

/** What is brighter or darker here than on both flanks, and how suddenly the look changes. The frames do not twist. */
function addChanges(features: number[], all: Rings[], at: number): void {
  const [before, last, here, next, beyond] = [-FLANK, -1, 0, 1, FLANK].map(
    (away) => all[clamp(at + away, 0, all.length - 1)],
  );
  for (let ring = RING.edge; ring < RING_COUNT; ring++) {
    let [arms, shadows, jump] = [0, 0, 0];
    for (let n = ring * SPOKES; n < (ring + 1) * SPOKES; n++) {
      arms += Math.max(0, here[n] - Math.max(before[n], beyond[n]));
      shadows += Math.max(0, Math.min(before[n], beyond[n]) - here[n]);
      jump += Math.abs(next[n] - last[n]);
    }
    const small = SPOKES * SLIGHT;
    features.push(compressed(arms, small), compressed(shadows, small), compressed(jump, small));
  }
}

/** The fat and the shadows that only a scan that is not clipped shows. */
function addDarkness(features: number[], rings: Rings): void {
  features.push(Math.min(0, rings[MIDDLE]));
  for (let ring = RING.edge; ring < RING.far; ring++) {
    let [sum, least] = [0, 0];
    for (let n = ring * SPOKES; n < (ring + 1) * SPOKES; n++) {
      sum += Math.min(0, rings[n]);
      least = Math.min(least, rings[n]);
    }
    features.push(sum / SPOKES, least);
  }
}

export function ringFeaturesOf(signs: Signs[]): number[][] {
  const shares = signs.map(sharesOf);
  return signs.map(({ rings }, n) => {
    const features: number[] = [];
    addLook(features, shares[n]);
    addChanges(features, shares, n);
    addDarkness(features, rings);
    return features;
  });
}
