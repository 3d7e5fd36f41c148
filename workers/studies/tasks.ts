export { previewOf } from './preview';
export { describeVoxelFiles } from './voxel-files';
