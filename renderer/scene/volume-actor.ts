import vtkDataArray from '@kitware/vtk.js/Common/Core/DataArray';
import vtkImageData from '@kitware/vtk.js/Common/DataModel/ImageData';
import vtkPiecewiseFunction from '@kitware/vtk.js/Common/DataModel/PiecewiseFunction';
import vtkColorTransferFunction from '@kitware/vtk.js/Rendering/Core/ColorTransferFunction';
import type vtkRenderer from '@kitware/vtk.js/Rendering/Core/Renderer';
import vtkVolume from '@kitware/vtk.js/Rendering/Core/Volume';
import vtkVolumeMapper from '@kitware/vtk.js/Rendering/Core/VolumeMapper';
import { BlendMode } from '@kitware/vtk.js/Rendering/Core/VolumeMapper/Constants';
import { scaled } from '../../core/geometry/vec3';
import type { View } from '../views/view';
import type { ReducedVolume } from './reduced-volume';
import { opacityAt, PRESET_COLORS } from './transfer';
import type { Transfer } from './transfer';

/** The scan stands this far back from the eye, or a vessel's own blurred edge would veil its surface. */
const SET_BACK_VOXELS = 2;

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

  show(volume: ReducedVolume, transfer: Transfer, { normal }: View, voxelsASample: number): void {
    if (volume !== this.shown.volume) this.setVoxels(volume);
    if (volume !== this.shown.volume || transfer !== this.shown.transfer) this.setTransfer(volume, transfer);
    this.shown = { volume, transfer };
    this.mapper.setSampleDistance(voxelsASample * Math.min(...volume.grid.spacing));
    this.actor.setPosition(...scaled(normal, SET_BACK_VOXELS * Math.max(...volume.grid.spacing)));
    this.actor.setVisibility(true);
  }

  hide(): void {
    this.actor.setVisibility(false);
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
