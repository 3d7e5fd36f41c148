/* global document, window, performance */
// Bare Cornerstone: three volume viewports with a labelmap, the wheel to scroll and the left button to paint.
import * as core from '@cornerstonejs/core';
import * as tools from '@cornerstonejs/tools';

const VIEWS = ['axial', 'coronal', 'sagittal'];

function provideMetadata({ size, spacing }) {
  core.metaData.addProvider((type, imageId) => {
    const slice = /^scan_slice_(\d+)$/.exec(imageId)?.[1];
    if (type === 'generalSeriesModule') return { modality: 'CT' };
    if (type !== 'imagePlaneModule' || slice === undefined) return undefined;
    return {
      frameOfReferenceUID: 'frame',
      rows: size[1],
      columns: size[0],
      rowCosines: [1, 0, 0],
      columnCosines: [0, 1, 0],
      imageOrientationPatient: [1, 0, 0, 0, 1, 0],
      imagePositionPatient: [0, 0, slice * spacing[2]],
      pixelSpacing: spacing.slice(0, 2),
      rowPixelSpacing: spacing[1],
      columnPixelSpacing: spacing[0],
    };
  }, 10_000);
}

/** Gives the milliseconds from having the voxels to showing them. */
window.show = async (grid, width, height) => {
  const scalarData = new Int16Array(await document.querySelector('input').files[0].arrayBuffer());
  core.init({ rendering: { webGlContextCount: 1 } });
  tools.init();
  provideMetadata(grid);
  const started = performance.now();
  const direction = [1, 0, 0, 0, 1, 0, 0, 0, 1];
  const metadata = { FrameOfReferenceUID: 'frame', Modality: 'CT' };
  core.volumeLoader.createLocalVolume('scan', {
    metadata,
    dimensions: grid.size,
    spacing: grid.spacing,
    origin: [0, 0, 0],
    direction,
    scalarData,
  });
  const engine = new core.RenderingEngine('engine');
  const group = tools.ToolGroupManager.createToolGroup('tools');
  for (const id of VIEWS) {
    const element = document.body.appendChild(Object.assign(document.createElement('div'), { id }));
    element.style.cssText = `float: left; width: ${width}px; height: ${height}px`;
    engine.enableElement({ viewportId: id, element, type: 'orthographic', defaultOptions: { orientation: id } });
    await engine.getViewport(id).setVolumes([{ volumeId: 'scan' }]);
    engine.getViewport(id).setProperties({ voiRange: { lower: -200, upper: 700 } });
    group.addViewport(id, 'engine');
  }
  engine.render();
  await window.probe.painted();
  const elapsed = performance.now() - started;

  core.volumeLoader.createAndCacheDerivedLabelmapVolume('scan', { volumeId: 'mask' });
  tools.segmentation.addSegmentations([
    { segmentationId: 'mask', representation: { type: 'Labelmap', data: { volumeId: 'mask' } } },
  ]);
  for (const id of VIEWS) tools.segmentation.addLabelmapRepresentationToViewport(id, [{ segmentationId: 'mask' }]);
  const { Primary, Wheel } = tools.Enums.MouseBindings;
  for (const [Tool, mouseButton] of [
    [tools.BrushTool, Primary],
    [tools.StackScrollTool, Wheel],
  ]) {
    tools.addTool(Tool);
    group.addTool(Tool.toolName, { brushSize: 2.5 });
    group.setToolActive(Tool.toolName, { bindings: [{ mouseButton }] });
  }
  return elapsed;
};

window.paintedVoxels = () =>
  core.cache
    .getVolume('mask')
    .voxelManager.getCompleteScalarDataArray()
    .reduce((sum, label) => sum + label, 0);

document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file', hidden: true }));
