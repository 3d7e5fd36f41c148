import type { SeriesInfo } from '../../core/image/series';
import { openSeries } from '../session/opening';
import { useSession } from '../session/store';
import type { Command, Feature } from '../shell/feature';
import { arePhases, useViews } from '../views/view-state';
import { windowPresets } from '../views/windowing';
import { crosshairLayer, crosshairTool } from './crosshairs';
import { DisplaySection } from './DisplaySection';
import { useCard } from './graphics-card';
import { segmentationLayer, useOverlay } from './segmentation-layer';

const USUAL_SLAB_MM = 10;

function phases(): SeriesInfo[] {
  const { study } = useSession.getState();
  return study ? study.source.series.filter((series) => arePhases(series, study.series)) : [];
}

function phaseCommand(name: string, shortcut: string, step: number): Command {
  const run = async (): Promise<void> => {
    const { study } = useSession.getState();
    const all = phases();
    const now = all.findIndex(({ index }) => index === study?.series.index);
    if (study) await openSeries(study.source, all[(now + step + all.length) % all.length].index);
  };
  return { id: `phase${step}`, name, shortcut, menu: 'View', run, isEnabled: () => phases().length > 1 };
}

function nextWindow(): void {
  const { intensities, window } = useViews.getState();
  const windows = windowPresets(intensities).map((preset) => preset.window);
  const now = windows.findLastIndex(({ low, high }) => low === window.low && high === window.high);
  useViews.setState({ window: windows[(now + 1) % windows.length] });
}

export const slicesFeature: Feature = {
  panels: { Study: DisplaySection },
  tools: [crosshairTool],
  layers: [{ stores: [useCard] }, segmentationLayer, crosshairLayer],
  stores: [useOverlay, useCard],
  commands: [
    { id: 'next-window', name: 'Next window preset', shortcut: 'Shift+W', menu: 'View', run: nextWindow },
    {
      id: 'invert',
      name: 'Invert greys',
      menu: 'View',
      run: () => useViews.setState(({ isInverted }) => ({ isInverted: !isInverted })),
      isOn: () => useViews.getState().isInverted,
    },
    {
      id: 'slab',
      name: 'Slab MIP',
      shortcut: 'Shift+M',
      menu: 'View',
      run: () => useViews.setState(({ slabMm }) => ({ slabMm: slabMm > 0 ? 0 : USUAL_SLAB_MM })),
      isOn: () => useViews.getState().slabMm > 0,
    },
    {
      id: 'show-crosshairs',
      name: 'Show crosshairs',
      shortcut: 'X',
      menu: 'View',
      run: () => useViews.setState(({ showsCrosshairs }) => ({ showsCrosshairs: !showsCrosshairs })),
      isOn: () => useViews.getState().showsCrosshairs,
    },
    {
      id: 'show-segmentations',
      name: 'Show segmentations',
      shortcut: 'Shift+X',
      menu: 'View',
      run: () => useOverlay.setState(({ isShown }) => ({ isShown: !isShown })),
      isOn: () => useOverlay.getState().isShown,
    },
    {
      id: 'use-card',
      name: 'Draw slices with the graphics card',
      menu: 'View',
      run: () => useCard.setState(({ isWanted }) => ({ isWanted: !isWanted })),
      isOn: () => useCard.getState().isWanted,
    },
    phaseCommand('Previous phase', ',', -1),
    phaseCommand('Next phase', '.', 1),
  ],
};
