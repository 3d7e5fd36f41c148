import { Library } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { showLibrary } from './library-state';
import { LibraryDialog } from './LibraryDialog';
import { LibraryWelcome } from './LibraryWelcome';

export const libraryFeature: Feature = {
  Welcome: LibraryWelcome,
  Resident: LibraryDialog,
  commands: [
    {
      id: 'library',
      name: 'Study library',
      icon: Library,
      shortcut: 'Mod+L',
      menu: 'File',
      inToolbar: true,
      run: showLibrary,
      isEnabled: () => true,
    },
  ],
};
