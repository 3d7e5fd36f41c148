import { describe, expect, it } from 'vitest';
import { voxelVolumeMm3 } from '../../../../core/geometry/grid';
import { countInRuns } from '../../../../core/image/runs';
import { mean } from '../../../../core/statistics';
import { bandOf, NO_CORRECTIONS, outlineOf } from '../../../../core/vessels/analysis';
import { fromBranches } from '../../../../core/vessels/tree-building';
import { gaussianBlur } from '../../../../workers/imaging/filters/gaussian';
import { keptAtCentre } from '../../../../workers/vessels/lumen/blurred-disc';
import { lumenVoxels } from '../../../../workers/vessels/lumen/lumen-voxels';
import { readArteries } from '../../../../workers/cardiac/stenosis/read-arteries';
import { narrowed, tubeScan } from './tube-scan';

const read = (scan, corrections = NO_CORRECTIONS) =>
  readArteries({ ...scan, tree: fromBranches(scan.tree), corrections }).analysis;
const nearZ = (vessel, z) => vessel.sections.find(({ centre }) => centre[2] >= z);
const kindsOf = ({ stretches }) => stretches.map(({ kind, reason }) => reason ?? kind);

describe('the lumen', () => {
  it('keeps at the centre of a disc what a Gaussian holds within its radius', () => {
    expect(keptAtCentre(0.7, 0.5)).toBeCloseTo(1 - Math.exp(-0.49 / 0.5), 9);
  });

  it.each([0.3, 0.7])('measures a tapering tube under a blur of %f mm, and finds no lesion in it', (blurMm) => {
    const { vessels, lesions, blurMm: estimate } = read(tubeScan({ blurMm }));
    const errors = vessels[0].sections.map(({ centre, diameterMm }) => diameterMm - 2 * narrowed(0)(centre[2]));
    expect(mean(errors.map(Math.abs))).toBeLessThan(0.16);
    expect(Math.abs(estimate.inPlane - blurMm)).toBeLessThan(0.1);
    expect(Math.hypot(...nearZ(vessels[0], 30).centre.slice(0, 2))).toBeLessThan(0.1);
    expect(lesions).toEqual([]);
  });

  it.each([
    [35, 10, -60],
    [60, 10, 90],
    [60, 28, -60],
    [80, 6, 0],
  ])('grades a stenosis of %i percent, %i mm long, in a bed of %i HU', (percent, lengthMm, bedHu) => {
    const { lesions } = read(tubeScan({ radius: narrowed(percent, lengthMm), bedHu }));
    expect(lesions).toHaveLength(1);
    expect(Math.abs(lesions[0].diameterStenosis - percent)).toBeLessThan(6);
    expect(Math.abs(lesions[0].position[2] - 30)).toBeLessThan(2);
  });

  it('finds the blur of a soft kernel, far from the usual one', () => {
    const scan = { radius: narrowed(54, 12), spacing: [0.54, 0.54, 0.5], bedHu: -80, blood: () => 420, noiseHu: 14 };
    expect(Math.abs(read(tubeScan({ ...scan, blurMm: 0.57 })).blurMm.inPlane - 0.57)).toBeLessThan(0.07);
  });

  it.each([
    ['sheer ends', (z) => (Math.abs(z - 30) < 2.5 ? 0.6 : 1.5), [60]],
    ['another just beyond it', (z) => (narrowed(60, 8)(z + 6) * narrowed(70, 8)(z - 6)) / 1.55, [70, 60]],
    ['the ostium just before it', (z) => narrowed(65, 8)(z + 25), [65]],
  ])('grades a stenosis with %s', (_, radius, percents) => {
    const paint = (x, y, z) => (Math.hypot(x, y) < narrowed(0)(z) + 0.3 ? 55 : undefined);
    const errors = read(tubeScan({ radius, paint })).lesions.map((each, n) => each.diameterStenosis - percents[n]);
    expect(errors.map((error) => Math.abs(error) < 8)).toEqual(percents.map(() => true));
  });

  it('takes a rim that a sharp kernel has brightened for no stent', () => {
    const { volume, tree } = tubeScan({ radius: () => 1.9, blurMm: 0.35, noiseHu: 8 });
    const softer = gaussianBlur(volume, 0.6).voxels;
    const voxels = volume.voxels.map((hu, n) => hu + 1.2 * (hu - softer[n]));
    expect(kindsOf(read({ volume: { ...volume, voxels }, tree }).vessels[0])).not.toContain('stent');
  });

  it('does not pass a ring of calcium round a narrow lumen as a normal artery or a stent', () => {
    const paint = (x, y, z) => (Math.abs(z - 30) < 3 && Math.hypot(x, y) < 1.9 ? 800 : undefined);
    const [vessel] = read(tubeScan({ radius: narrowed(55), paint })).vessels;
    expect(kindsOf(vessel)).toEqual(expect.arrayContaining(['calcified', 'blooming']));
    expect(kindsOf(vessel)).not.toContain('stent');
  });

  it('does not take fading contrast for a stenosis', () => {
    expect(read(tubeScan({ blood: (z) => 420 - 3.5 * z })).lesions).toEqual([]);
  });

  it('leaves out calcium, and marks it', () => {
    const paint = (x, y, z) => ((x - 1.75) ** 2 + y ** 2 + ((z - 30) / 3) ** 2 < 1.1 ? 1100 : undefined);
    const { lesions, vessels } = read(tubeScan({ radius: narrowed(55), paint }));
    expect(lesions).toMatchObject([{ calcified: true, band: '50-69' }]);
    expect(kindsOf(vessels[0])).toContain('calcified');
  });

  it('leaves out a stent, and marks it', () => {
    const paint = (x, y, z) => (Math.abs(z - 30) < 8 && Math.hypot(x, y) < narrowed(0)(z) + 0.25 ? 2200 : undefined);
    const { lesions, vessels } = read(tubeScan({ paint }));
    expect(lesions).toEqual([]);
    expect(kindsOf(vessels[0])).toContain('stent');
    expect(Math.abs(nearZ(vessels[0], 30).diameterMm - 2 * narrowed(0)(30))).toBeLessThan(0.4);
  });

  it('grades a stenosis inside a stent', () => {
    const paint = (x, y, z) => {
      const beyondMm = Math.hypot(x, y) - narrowed(0)(z);
      return Math.abs(z - 30) > 9 || beyondMm > 0.25 ? undefined : beyondMm > 0 ? 2200 : 50;
    };
    const { lesions } = read(tubeScan({ radius: narrowed(60), paint }));
    expect(lesions).toMatchObject([{ inStent: true, band: '50-69' }]);
  });

  it('calls a plugged stretch an occlusion', () => {
    const radius = (z) => (Math.abs(z - 30) < 5 ? 0 : 1.6);
    const { lesions } = read(tubeScan({ radius, paint: (x, y) => (Math.hypot(x, y) < 1.9 ? 45 : undefined) }));
    expect(lesions).toMatchObject([{ diameterStenosis: 100, band: '100' }]);
  });

  it('calls a long plug with blunt stumps an occlusion', () => {
    const radius = (z) => (Math.abs(z - 30) < 10 ? 0 : 1.6);
    const { lesions } = read(tubeScan({ radius, paint: (x, y) => (Math.hypot(x, y) < 2.1 ? 60 : undefined) }));
    expect(lesions).toMatchObject([{ diameterStenosis: 100 }]);
  });

  it('does not take a stair-step artefact for a stenosis', () => {
    const centreX = (z) => (z < 31 ? -1.2 : 1.2);
    const paint = (x, y) => (y > 5 + 0.3 * x ? 100 : undefined);
    expect(read(tubeScan({ centreX, paint })).lesions).toEqual([]);
  });

  it('does not take a step for a stenosis in a thin vessel, where the tissue around hides the slab boundary', () => {
    const radius = (z) => (Math.abs(z - 31) < 0.6 ? 0.3 : 0.9);
    const paint = (x, y, z) => (y > 5 ? 200 * Math.sin(x + z) : undefined);
    const { lesions, vessels } = read(tubeScan({ radius, paint, centreX: (z) => (z < 31 ? -0.5 : 0.5) }));
    expect(lesions).toEqual([]);
    expect(kindsOf(vessels[0])).toContain('step');
  });

  it('does not grade the pinch where a line crosses into a wider vessel and ends', () => {
    const radius = (z) => (z < 46 ? 1.4 : z < 49 ? 0.6 : 1.9);
    const { lesions, vessels } = read(tubeScan({ radius }));
    expect([lesions, vessels[0].band]).toEqual([[], null]);
  });

  it('does not grade a line that swells all the way to its end, as one up a vein does', () => {
    const { lesions, vessels } = read(tubeScan({ radius: (z) => 0.8 + 0.0003 * z * z }));
    expect([lesions, vessels[0].band]).toEqual([[], null]);
  });

  it('does not grade a long stretch in which nothing but calcium or metal shows', () => {
    const radius = (z) => (Math.abs(z - 30) < 8 ? 0.25 : 1.3);
    const paint = (x, y, z) => (Math.abs(z - 30) < 8 && Math.hypot(x - 1.4, y) < 1 ? 900 : undefined);
    const { lesions, vessels } = read(tubeScan({ radius, paint }));
    expect([lesions, vessels[0].band]).toEqual([[], null]);
    expect(kindsOf(vessels[0])).toContain('blooming');
  });

  it('finds no stenosis in a stent so narrow that it blurs into a solid rod', () => {
    const paint = (x, y, z) => (Math.abs(z - 30) < 8 && Math.hypot(x, y) < 1.2 ? 2400 : undefined);
    const { lesions, vessels } = read(tubeScan({ radius: (z) => Math.max(0.95, 1.7 - 0.035 * z), paint, blurMm: 0.6 }));
    expect(lesions).toEqual([]);
    expect(kindsOf(vessels[0])).toContain('stent');
  });

  it('gives no band to a vessel that it loses', () => {
    const { lesions, vessels } = read(tubeScan({ radius: (z) => (z < 48 ? 1.2 : 0) }));
    expect(lesions).toEqual([]);
    expect(vessels[0].band).toBeNull();
    expect(nearZ(vessels[0], 54).assessed).toBe(false);
  });

  it('refuses a tree that lies beside the vessel, or outside the scan', () => {
    const { volume, tree } = tubeScan();
    const shifted = (mm) => ({
      ...tree,
      branches: tree.branches.map((b) => ({ ...b, points: b.points.map(([x, y, z]) => [x + mm, y, z]) })),
    });
    expect(() => read({ volume, tree: shifted(5) })).toThrow(/another scan: only \d+% of it lies on a vessel/);
    expect(() => read({ volume, tree: shifted(50) })).toThrow(/100% of it lies outside/);
  });

  it('refuses a scan that is not in Hounsfield units', () => {
    expect(() => read(tubeScan({ bedHu: 964, blood: () => 1404 }))).toThrow(/not in Hounsfield units/);
  });

  it('grades nothing in a vessel that barely stands out from muscle', () => {
    const { lesions, vessels } = read(
      tubeScan({ radius: narrowed(50, 8, 1), bedHu: 90, blood: () => 210, noiseHu: 10 }),
    );
    expect([lesions, vessels[0].band]).toEqual([[], null]);
    expect(kindsOf(vessels[0])).toContain('faint');
  });

  it('bands stenoses as CAD-RADS 2.0 does', () => {
    expect([0, 1, 24, 25, 49, 50, 69, 70, 99, 100].map(bandOf).join()).toBe(
      '0,1-24,1-24,25-49,25-49,50-69,50-69,70-99,70-99,100',
    );
  });
});

describe('ranges and plaque', () => {
  const inWall = (outerMm, valueHu) => (x, y, z) => (Math.hypot(x, y) < outerMm(z) ? valueHu : undefined);
  const wall = (z) => narrowed(0)(z) + 0.3;
  const scan = tubeScan({ radius: narrowed(65, 12), paint: inWall(wall, 55), bedHu: -90 });
  const [lesion] = read(scan).lesions;

  it('gives a range that holds the truth, and a wider one where there is less contrast and more noise', () => {
    const poor = read(
      tubeScan({ radius: narrowed(65, 12), paint: inWall(wall, 55), bedHu: -90, blood: () => 260, noiseHu: 45 }),
    );
    const [[low, high], [poorLow, poorHigh]] = [lesion.range, poor.lesions[0].range];
    expect([low < 65, high > 65, poorHigh - poorLow > high - low]).toEqual([true, true, true]);
    expect(poor.quality.limits).toContain('noise');
  });

  it('measures the plaque between the lumen and the outer wall', () => {
    const areas = Array.from({ length: 120 }, (_, n) => 24.05 + n / 10).map(
      (z) => wall(z) ** 2 - narrowed(65, 12)(z) ** 2,
    );
    expect(lesion.plaque.type).toBe('non-calcified');
    expect(Math.abs(lesion.plaque.nonCalcifiedMm3 / (12 * Math.PI * mean(areas)) - 1)).toBeLessThan(0.2);
    expect(Math.abs(lesion.plaque.remodellingIndex - 1)).toBeLessThan(0.15);
  });

  it('grades the same from a line that lies 1.5 mm off', () => {
    const [branch] = scan.tree.branches;
    const points = branch.points.map(([x, y, z]) => [x + 0.9, y - 0.9, z]);
    const [moved] = read({ ...scan, tree: { version: 1, branches: [{ ...branch, points }] } }).lesions;
    expect(Math.abs(moved.diameterStenosis - lesion.diameterStenosis)).toBeLessThan(2);
  });

  it('lists plaque that narrows nothing', () => {
    const bulging = (z) => wall(z) + 0.8 * Math.exp(-(((z - 30) / 4) ** 2));
    const { lesions, plaques } = read(tubeScan({ paint: inWall(bulging, 55), bedHu: -90 }));
    expect([lesions, plaques.map(({ position }) => Math.abs(position[2] - 30) < 2)]).toEqual([[], [true]]);
  });

  it('lists no plaque where the lumen only seems a little smaller within its wall', () => {
    const paint = inWall(wall, 55);
    const { plaques } = read(tubeScan({ radius: narrowed(15, 14), paint, bedHu: -90 }));
    expect(plaques).toEqual([]);
  });

  it('calls a gap that holds only fat suspicious, and no occlusion', () => {
    const { lesions, suspicious } = read(tubeScan({ radius: (z) => (Math.abs(z - 30) < 5 ? 0 : 1.6), bedHu: -90 }));
    expect([lesions, suspicious.map(({ reason }) => reason)]).toEqual([[], ['strayed']]);
  });

  it('exports the lumen that it measured', () => {
    const { grid } = scan.volume;
    const areas = Array.from({ length: 560 }, (_, n) => Math.PI * narrowed(65, 12)(2.05 + n / 10) ** 2);
    const measuredMm3 = countInRuns(lumenVoxels(grid, read(scan).vessels)) * voxelVolumeMm3(grid);
    expect(Math.abs(measuredMm3 / (56 * mean(areas)) - 1)).toBeLessThan(0.08);
  });
});

describe('corrections', () => {
  const scan = tubeScan({ radius: narrowed(60) });
  const before = read(scan);
  const [lesion] = before.lesions;

  it('takes the area of a drawn contour, and grades again', () => {
    const [x, y, z] = lesion.position;
    const outline = [
      [1, 1],
      [-1, 1],
      [-1, -1],
      [1, -1],
    ].map(([u, v]) => [x + u, y + v, z]);
    const after = read(scan, { contours: [{ branch: 'tube', outline }], references: [] });
    const section = after.vessels[0].sections.find(({ corrected }) => corrected);
    expect(section.areaMm2).toBeCloseTo(4, 3);
    for (const [px, py] of outlineOf(section)) expect(Math.max(Math.abs(px - x), Math.abs(py - y))).toBeCloseTo(1, 3);
    expect(after.lesions[0].band).toBe('25-49');
  });

  it('still assesses a wide vessel whose reference is moved under 1.5 mm', () => {
    const references = [{ branch: 'tube', position: lesion.position, diameterMm: 1.2 }];
    expect(kindsOf(read(scan, { contours: [], references }).vessels[0])).not.toContain('small');
  });

  it('grades against a moved reference', () => {
    const references = [{ branch: 'tube', position: lesion.position, diameterMm: 5 * lesion.minimalDiameterMm }];
    expect(read(scan, { contours: [], references }).lesions[0].diameterStenosis).toBeCloseTo(80, 0);
  });

  it('passes over a correction that is no longer on its branch', () => {
    const references = [{ branch: 'tube', position: [7, 7, 30], diameterMm: 9 }];
    expect(read(scan, { contours: [], references })).toEqual(before);
  });
});
