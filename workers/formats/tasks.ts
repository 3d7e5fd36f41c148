export { digestPixels } from './dicom/copies';
export { readHeaders } from './dicom/image-header';
export { readSlices } from './dicom/read-slices';
export { listFolder } from './folder';
export { resampleStack } from './resample-stack';
export { readVoxels } from './voxel-files/read-voxels';
