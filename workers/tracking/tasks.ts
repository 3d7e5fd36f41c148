export { growTrees } from './tracker';
export { drawLumen } from './tubes';
