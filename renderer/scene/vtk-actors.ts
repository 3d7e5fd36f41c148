import vtkDataArray from '@kitware/vtk.js/Common/Core/DataArray';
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
import type { Mesh } from '../../core/geometry/mesh';
import { vertexNormals } from './meshes';
import type { ReducedVolume } from './reduced-volume';
import { opacityAt, PRESET_COLORS } from './transfer';
import type { Transfer } from './transfer';

export interface Surface {
  mesh: Mesh;
  color: string;
  opacity: number;
}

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

function actorOf(mesh: Mesh): vtkActor {
  const cells = new Uint32Array((4 * mesh.triangles.length) / 3).fill(3);
  for (let n = 0; n < mesh.triangles.length; n++) cells[n + 1 + Math.floor(n / 3)] = mesh.triangles[n];
  const data = vtkPolyData.newInstance();
  data.getPoints().setData(mesh.points, 3);
  data.getPolys().setData(cells);
  data.getPointData().setNormals(vtkDataArray.newInstance({ numberOfComponents: 3, values: vertexNormals(mesh) }));
  const mapper = vtkMapper.newInstance();
  mapper.setInputData(data);
  const actor = vtkActor.newInstance();
  actor.setMapper(mapper);
  actor.getProperty().set({ ambient: 0.2, diffuse: 0.8, specular: 0.25, specularPower: 20 });
  return actor;
}

/** The surfaces of a renderer. Each actor lives as long as its mesh is shown. */
export class SurfaceActors {
  private readonly actors = new Map<Mesh, vtkActor>();

  constructor(private readonly renderer: vtkRenderer) {}

  show(surfaces: Surface[]): void {
    for (const [mesh, actor] of this.actors) {
      if (surfaces.some((surface) => surface.mesh === mesh)) continue;
      this.renderer.removeActor(actor);
      this.actors.delete(mesh);
    }
    for (const { mesh, color, opacity } of surfaces) {
      const actor = this.actors.get(mesh) ?? actorOf(mesh);
      const { r, g, b } = toRgba(color);
      actor.getProperty().setColor(r / 255, g / 255, b / 255);
      actor.getProperty().setOpacity(opacity);
      this.actors.set(mesh, actor);
      this.renderer.addActor(actor);
    }
  }
}
