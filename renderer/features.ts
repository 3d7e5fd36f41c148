import { comparisonFeature } from './comparison/feature';
import { editingFeature } from './editing/feature';
import { measuringFeature } from './measuring/feature';
import { sceneFeature } from './scene/feature';
import type { Feature } from './shell/feature';
import { shellFeature } from './shell/shell-feature';
import { slicesFeature } from './slices/feature';
import { viewsFeature } from './views/feature';

/** Their order is that of the toolbar, of the sections in a panel, and of the layers from the bottom up. */
export const FEATURES: Feature[] = [
  shellFeature,
  slicesFeature,
  viewsFeature,
  measuringFeature,
  sceneFeature,
  // Segment

  // Edit
  editingFeature,

  // Compare
  comparisonFeature,

  // Export and library
];
