import { Route } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { VesselView } from './VesselView';

export const vesselViewFeature: Feature = {
  layouts: [{ id: 'vessel-view', name: 'Vessel view', icon: Route, shortcut: 'U', Main: VesselView }],
};
