export { buildSurface } from './build-surface';
export { encodeSurface } from './mesh-files';
