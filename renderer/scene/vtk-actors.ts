import vtkDataArray from '@kitware/vtk.js/Common/Core/DataArray';
import vtkPoints from '@kitware/vtk.js/Common/Core/Points';
import vtkImageData from '@kitware/vtk.js/Common/DataModel/ImageData';
import vtkPiecewiseFunction from '@kitware/vtk.js/Common/DataModel/PiecewiseFunction';
import vtkPolyData from '@kitware/vtk.js/Common/DataModel/PolyData';
import vtkActor from '@kitware/vtk.js/Rendering/Core/Actor';
import vtkColorTransferFunction from '@kitware/vtk.js/Rendering/Core/ColorTransferFunction';
import vtkMapper from '@kitware/vtk.js/Rendering/Core/Mapper';
import type vtkRenderer from '@kitware/vtk.js/Rendering/Core/Renderer';
import vtkVolume from '@kitware/vtk.js/Rendering/Core/Volume';
import vtkVolumeMapper from '@kitware/vtk.js/Rendering/Core/VolumeMapper';
import { BlendMode } from '@kitware/vtk.js/Rendering/Core/VolumeMapper/Constants';
import { toRgba } from '@mantine/core';
import { range as steps } from 'd3-array';
import type { Mesh } from '../../core/geometry/mesh';
import type { Shape } from '../shell/feature';
import { addNormals } from './normals';
import { pause } from './pause';
import type { ReducedVolume } from './reduced-volume';
import { opacityAt, PRESET_COLORS } from './transfer';
import type { Transfer } from './transfer';

/** vtk.js packs an actor's triangles in one go on the window's thread, so a large mesh is split. */
const TRIANGLES_A_PIECE = 30_000;

/** The one volume of a renderer. */
export class VolumeActor {
  private readonly actor = vtkVolume.newInstance();
  private readonly mapper = vtkVolumeMapper.newInstance({
    autoAdjustSampleDistances: false,
    maximumSamplesPerRay: 8000,
  });
  private shown: { volume?: ReducedVolume; transfer?: Transfer } = {};

  constructor(renderer: vtkRenderer) {
    this.actor.setMapper(this.mapper);
    this.actor.getProperty().set({ ambient: 0.25, diffuse: 0.75, specular: 0.2, specularPower: 12 });
    this.actor.getProperty().setInterpolationTypeToLinear();
    renderer.addVolume(this.actor);
  }

  show(volume: ReducedVolume, transfer: Transfer, voxelsASample: number): void {
    if (volume !== this.shown.volume) this.setVoxels(volume);
    if (volume !== this.shown.volume || transfer !== this.shown.transfer) this.setTransfer(volume, transfer);
    this.shown = { volume, transfer };
    this.mapper.setSampleDistance(voxelsASample * Math.min(...volume.grid.spacing));
  }

  private setVoxels({ grid, voxels }: ReducedVolume): void {
    const image = vtkImageData.newInstance({
      spacing: [...grid.spacing],
      origin: [...grid.origin],
      direction: grid.axes.flat(),
    });
    image.setDimensions([...grid.size]);
    const scalars = vtkDataArray.newInstance({ values: voxels });
    scalars.setRange({ min: 0, max: 255 }, 0);
    image.getPointData().setScalars(scalars);
    this.mapper.setInputData(image);
  }

  private setTransfer({ range }: ReducedVolume, transfer: Transfer): void {
    const { preset, low, high } = transfer;
    const byteOf = (value: number): number => (255 * (value - range.low)) / (range.high - range.low);
    const colors = vtkColorTransferFunction.newInstance();
    for (const [at, ...rgb] of PRESET_COLORS[preset]) colors.addRGBPoint(byteOf(low + at * (high - low)), ...rgb);
    const opacities = vtkPiecewiseFunction.newInstance();
    for (const value of [low, high])
      opacities.addPoint(byteOf(value), preset === 'MIP' ? 1 : opacityAt(transfer, value));
    const property = this.actor.getProperty();
    property.setRGBTransferFunction(0, colors);
    property.setScalarOpacity(0, opacities);
    property.setShade(preset !== 'MIP');
    this.mapper.setBlendMode(preset === 'MIP' ? BlendMode.MAXIMUM_INTENSITY_BLEND : BlendMode.COMPOSITE_BLEND);
  }
}

function actorOf(triangles: Uint32Array, points: vtkPoints, normals: vtkDataArray): vtkActor {
  const cells = new Uint32Array((4 * triangles.length) / 3).fill(3);
  for (let n = 0; n < triangles.length; n++) cells[n + 1 + Math.floor(n / 3)] = triangles[n];
  const data = vtkPolyData.newInstance();
  data.setPoints(points);
  data.getPolys().setData(cells);
  data.getPointData().setNormals(normals);
  const mapper = vtkMapper.newInstance();
  mapper.setInputData(data);
  const actor = vtkActor.newInstance();
  actor.setMapper(mapper);
  actor.getProperty().set({ ambient: 0.2, diffuse: 0.8, specular: 0.25, specularPower: 20 });
  return actor;
}

/** The surfaces of a renderer. A mesh's actors live as long as it is shown. */
export class SurfaceActors {
  private readonly actors = new Map<Mesh, vtkActor[]>();

  constructor(private readonly renderer: vtkRenderer) {}

  /** `upload` is to draw the renderer, which then has just one new piece showing. */
  async show(surfaces: Shape[], upload: () => Promise<void>): Promise<void> {
    for (const [mesh, pieces] of this.actors) {
      for (const piece of pieces) piece.setVisibility(false);
      if (surfaces.some((surface) => surface.mesh === mesh)) continue;
      for (const piece of pieces) this.renderer.removeActor(piece);
      this.actors.delete(mesh);
    }
    for (const { mesh } of surfaces) if (!this.actors.has(mesh)) this.actors.set(mesh, await this.add(mesh, upload));
    for (const { mesh, color } of surfaces) {
      const { r, g, b } = toRgba(color);
      for (const piece of this.actors.get(mesh) ?? []) {
        piece.getProperty().setColor(r / 255, g / 255, b / 255);
        piece.setVisibility(true);
      }
    }
  }

  private async add(mesh: Mesh, upload: () => Promise<void>): Promise<vtkActor[]> {
    const parts = steps(0, mesh.triangles.length, 3 * TRIANGLES_A_PIECE).map((from) =>
      mesh.triangles.subarray(from, from + 3 * TRIANGLES_A_PIECE),
    );
    const values = new Float32Array(mesh.points.length);
    for (const triangles of parts) {
      addNormals({ points: mesh.points, triangles }, values);
      await pause();
    }
    const points = vtkPoints.newInstance();
    points.setData(mesh.points, 3);
    const normals = vtkDataArray.newInstance({ numberOfComponents: 3, values });
    const pieces: vtkActor[] = [];
    for (const triangles of parts) {
      const piece = actorOf(triangles, points, normals);
      this.renderer.addActor(piece);
      await upload();
      piece.setVisibility(false);
      pieces.push(piece);
    }
    return pieces;
  }
}
