export { readSegmentFile } from './reading/read-file';
export { toSegmentSet } from './sparse-segment';
export { encodeDicomSegments } from './writing/dicom';
export { toLabelMap, toSlicerLayers } from './writing/label-map';
