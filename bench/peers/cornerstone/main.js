/* global process */
// The least Electron app that shows the page named in its last argument.
import { app, BrowserWindow } from 'electron';

app.commandLine.appendSwitch('disable-background-networking');
app.commandLine.appendSwitch('ignore-gpu-blocklist');
// As Ostium does with no graphics card.
app.commandLine.appendSwitch('disable-gpu-compositing');
app
  .whenReady()
  .then(() =>
    new BrowserWindow({ width: 1366, height: 768, webPreferences: { spellcheck: false } }).loadFile(
      process.argv.at(-1),
    ),
  );
