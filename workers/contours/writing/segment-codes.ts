/** A SNOMED CT concept, as listed in DICOM PS3.16. */
interface Code {
  value: string;
  meaning: string;
}

const ANATOMY: Code = { value: '91723000', meaning: 'Anatomical Structure' };
const ABNORMALITY: Code = { value: '49755003', meaning: 'Morphologically Abnormal Structure' };
const TISSUE: Code = { value: '85756007', meaning: 'Tissue' };

/** The first whose pattern a segment's name matches gives its type. */
const TYPES: [pattern: RegExp, value: string, meaning: string, category?: Code][] = [
  [/aneurysm/i, '85659009', 'Aneurysm', ABNORMALITY],
  [/^(LM|left main)\b/i, '3227004', 'Left Main Coronary Artery'],
  [/^LAD\b/i, '59438005', 'Left Anterior Descending Coronary Artery'],
  [/^LCX\b/i, '57396003', 'Circumflex Coronary Artery'],
  [/^RCA\b|right coronary/i, '13647002', 'Right Coronary Artery'],
  [/^PDA\b/i, '443113009', 'Posterior Descending Coronary Artery'],
  [/left coronary/i, '50018008', 'Left Coronary Artery'],
  [/coronary sinus/i, '90219004', 'Coronary sinus'],
  [/\bveins?\b/i, '29092000', 'Vein'],
  [/coronar/i, '41801008', 'Coronary artery'],
  [/circle of willis/i, '11279006', 'Circle of Willis'],
  [/\baorta\b/i, '15825003', 'Aorta'],
  [/\barter(y|ies)\b/i, '51114001', 'Artery'],
  [/vessel|vascula|lumen/i, '59820001', 'Blood Vessel'],
];

/** What a segment of this name is. One that names nothing vascular is coded as tissue, which claims the least. */
export function codesFor(name: string): { category: Code; type: Code } {
  const match = TYPES.find(([pattern]) => pattern.test(name));
  if (!match) return { category: TISSUE, type: TISSUE };
  const [, value, meaning, category = ANATOMY] = match;
  return { category, type: { value, meaning } };
}
