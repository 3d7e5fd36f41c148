export { buildSurface } from './build-surface';
