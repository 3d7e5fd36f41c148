import { group } from 'd3-array';
import type { LibraryEntry } from '../../core/contract/library';
import { dateLabel, patientLabel } from '../../core/image/describe-series';

export interface StudyGroup {
  key: string;
  /** Only on the first of a patient's studies. */
  patient?: string;
  title: string;
  entries: LibraryEntry[];
}

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** A file's name is hidden with the patient's, since it often holds it. */
export function entryTitle({ volume, name }: LibraryEntry, hidesPatient: boolean): string {
  const unnamed = volume.modality ? `${volume.modality} series` : hidesPatient ? 'Volume' : name;
  return [volume.description || unnamed, volume.label].filter(Boolean).join(' · ');
}

function plain(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

/** Every word must occur in something that is shown. Case and accents do not count. */
export function matches(entry: LibraryEntry, search: string, hidesPatient: boolean): boolean {
  const { volume, name } = entry;
  const personal = hidesPatient
    ? []
    : [patientLabel(volume), volume.studyDate, dateLabel(volume.studyDate), volume.studyDescription, name];
  const text = plain([...personal, volume.modality, volume.description, volume.label].join(' '));
  return plain(search)
    .split(/[\s,^]+/)
    .every((word) => text.includes(word));
}

/** By patient, then by study with the latest first. Files that name no patient come last. */
export function arrange(entries: LibraryEntry[], hidesPatient: boolean): StudyGroup[] {
  const patients = [...group(entries, ({ volume }) => patientLabel(volume))].sort(
    ([a], [b]) => Number(!a) - Number(!b) || byName(a, b),
  );
  return patients.flatMap(([name, own], n) =>
    [...group(own, ({ volume }) => volume.studyUid).values()]
      .sort(([a], [b]) => byName(b.volume.studyDate, a.volume.studyDate))
      .map((study, place) => {
        const { studyDate, studyDescription } = study[0].volume;
        const patient = name === '' ? 'No patient named' : hidesPatient ? `Patient ${n + 1}` : name;
        return {
          key: study[0].id,
          patient: place === 0 ? patient : undefined,
          title: hidesPatient ? '' : [dateLabel(studyDate), studyDescription].filter(Boolean).join(' · '),
          entries: study,
        };
      }),
  );
}
