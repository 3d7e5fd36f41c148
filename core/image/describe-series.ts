import type { Grid } from '../geometry/grid';
import type { SeriesInfo } from './series';

export function patientLabel({ patientName, patientId }: Pick<SeriesInfo, 'patientName' | 'patientId'>): string {
  return [patientName.replaceAll('^', ' ').trim(), patientId].filter(Boolean).join(' · ');
}

export function seriesTitle({ description, label, modality, index }: SeriesInfo): string {
  return [description || `${modality || 'Volume'} ${index + 1}`, label].filter(Boolean).join(' · ');
}

export function gridLabel({ size, spacing }: Grid): string {
  return `${size.join('×')}, ${spacing.map((mm) => Number(mm.toFixed(2))).join('×')} mm`;
}

/** DICOM's 20240131 as 2024-01-31; anything else as it is. */
export function dateLabel(date: string): string {
  return date.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
}
