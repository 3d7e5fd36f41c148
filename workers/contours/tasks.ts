export { readSegmentFile } from './reading/read-file';
export { toSegmentSet } from './sparse-segment';
export { encodeSegmentFile } from './writing/encode-file';
export { toLabelMap, toSlicerLayers } from './writing/label-map';
