export { growTrees } from './tracker';
export { drawLumen } from './draw-lumen';
