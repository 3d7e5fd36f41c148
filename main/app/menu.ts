import { Menu } from 'electron';
import type { BrowserWindow, MenuItemConstructorOptions } from 'electron';
import type { MenuDescription } from '../../core/contract/desktop';
import { tellWindow } from './window';

/** What the platform expects at the end of these menus. On macOS, text fields get their keys from the menu. */
const STANDARD_ITEMS: Partial<Record<string, MenuItemConstructorOptions['role'][]>> = {
  File: ['quit'],
  Edit: ['cut', 'copy', 'paste'],
  View: ['togglefullscreen'],
  Help: ['about'],
};

/** The window owns the table of commands; the native menu shows it. */
export function showMenu(window: BrowserWindow, menus: MenuDescription[]): void {
  const template = menus.map(({ label, items }): MenuItemConstructorOptions => {
    const own = items.map((item): MenuItemConstructorOptions =>
      item === 'separator'
        ? { type: 'separator' }
        : {
            ...item,
            type: item.checked === undefined ? 'normal' : 'checkbox',
            registerAccelerator: false,
            click: () => tellWindow(window, { type: 'command', id: item.id }),
          },
    );
    const standard = STANDARD_ITEMS[label]?.map((role) => ({ role }));
    return { label, submenu: standard ? [...own, { type: 'separator' }, ...standard] : own };
  });
  const appMenu: MenuItemConstructorOptions[] = process.platform === 'darwin' ? [{ role: 'appMenu' }] : [];
  Menu.setApplicationMenu(Menu.buildFromTemplate([...appMenu, ...template]));
}
