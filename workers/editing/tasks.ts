export { voxelsToToggle } from './edit';
