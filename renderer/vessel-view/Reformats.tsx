import { minIndex } from 'd3-array';
import { useCallback, useMemo } from 'react';
import type { ReactNode } from 'react';
import type { VesselAnalysis } from '../../core/vessels/analysis';
import { curvedSheet, fittedViewport, straightenedSheet, toPixel } from '../../core/vessels/reformat';
import type { Sheet, Viewport } from '../../core/vessels/reformat';
import { useCoronaries } from '../coronaries/coronary-state';
import { BAND_COLORS } from '../coronaries/grades';
import { SELECTED_COLOR } from '../coronaries/tree-layer';
import { SheetPicture } from './SheetPicture';
import { arcRange, cursorIndex, goToSection, indexAtArc, MARGIN_PIXELS, useVesselView } from './vessel-state';

const CURVED_MARGIN_MM = 8;
/** Marks start this far outside the lumen, so that they never hide its wall. */
const CLEARANCE_MM = 1.5;
const HEADING_SECTIONS = 6;
const MARK_PIXELS = 9;

interface ReformatProps {
  vessel: VesselAnalysis;
}

/** The cursor and the lesions, as ticks on either side of the vessel. */
function Marks({ vessel, sheet, viewport }: ReformatProps & { sheet: Sheet; viewport: Viewport }): ReactNode {
  const index = useCoronaries(cursorIndex);
  const lesions = useCoronaries((state) => state.analysis?.lesions);
  const placed = (n: number): { transform: string; gap: number } => {
    const [before, after] = [
      sheet[Math.max(0, n - HEADING_SECTIONS)],
      sheet[Math.min(sheet.length - 1, n + HEADING_SECTIONS)],
    ];
    const degrees = (Math.atan2(after.yMm - before.yMm, after.xMm - before.xMm) * 180) / Math.PI;
    const gap = (vessel.sections[n].referenceMm / 2 + CLEARANCE_MM) / viewport.mmPerPixel;
    return { transform: `translate(${toPixel(viewport, sheet[n].xMm, sheet[n].yMm).join()}) rotate(${degrees})`, gap };
  };
  const cursor = placed(index);
  return (
    <>
      {lesions
        ?.filter(({ branch }) => branch === vessel.branch)
        .map(({ arcMm, band }) => {
          const { transform, gap } = placed(indexAtArc(vessel, arcMm));
          return (
            <path
              key={arcMm}
              transform={transform}
              d={`M0,${-gap - MARK_PIXELS - 2}l-5,-9h10z`}
              fill={BAND_COLORS[band]}
              stroke="black"
            />
          );
        })}
      <path
        transform={cursor.transform}
        d={`M0,${cursor.gap}v${MARK_PIXELS}M0,${-cursor.gap}v${-MARK_PIXELS}`}
        stroke={SELECTED_COLOR}
        strokeWidth={2}
      />
    </>
  );
}

function Reformat({
  vessel,
  name,
  sheet,
  viewportOf,
}: ReformatProps & { name: string; sheet: Sheet; viewportOf: (width: number, height: number) => Viewport }): ReactNode {
  return (
    <SheetPicture
      label={`${name} reformat`}
      className={name.toLowerCase()}
      sheet={sheet}
      viewportOf={viewportOf}
      onPick={(x, y) =>
        goToSection(
          vessel,
          minIndex(sheet, ({ xMm, yMm }) => Math.hypot(xMm - x, yMm - y)),
        )
      }
    >
      {(viewport) => (
        <>
          <Marks vessel={vessel} sheet={sheet} viewport={viewport} />
          <text x={9} y={18}>
            {name}
          </text>
        </>
      )}
    </SheetPicture>
  );
}

export function CurvedReformat({ vessel }: ReformatProps): ReactNode {
  const { degrees, zoom, focus } = useVesselView();
  const sheet = useMemo(() => curvedSheet(vessel.sections, (degrees * Math.PI) / 180), [vessel, degrees]);
  const viewportOf = useCallback(
    (width: number, height: number) => {
      const [from, to] = arcRange(vessel, zoom, focus).map((arcMm) => indexAtArc(vessel, arcMm));
      return fittedViewport(sheet.slice(from, to + 1), width, height, CURVED_MARGIN_MM);
    },
    [vessel, sheet, zoom, focus],
  );
  return <Reformat vessel={vessel} name="Curved" sheet={sheet} viewportOf={viewportOf} />;
}

export function StraightenedReformat({ vessel }: ReformatProps): ReactNode {
  const { degrees, zoom, focus } = useVesselView();
  const sheet = useMemo(
    () =>
      straightenedSheet(
        vessel.sections,
        (degrees * Math.PI) / 180,
        vessel.sections.map(({ arcMm }) => arcMm),
      ),
    [vessel, degrees],
  );
  const viewportOf = useCallback(
    (width: number, height: number) => {
      const [from, to] = arcRange(vessel, zoom, focus);
      const mmPerPixel = (to - from) / Math.max(1, width - 2 * MARGIN_PIXELS);
      return {
        leftMm: from - MARGIN_PIXELS * mmPerPixel,
        topMm: (-height / 2) * mmPerPixel,
        mmPerPixel,
        width,
        height,
      };
    },
    [vessel, zoom, focus],
  );
  return <Reformat vessel={vessel} name="Straightened" sheet={sheet} viewportOf={viewportOf} />;
}
