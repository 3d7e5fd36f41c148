/* global process */
// The least Electron app that shows the page named in its last argument.
import { app, BrowserWindow } from 'electron';

app.commandLine.appendSwitch('disable-background-networking');
app.commandLine.appendSwitch('ignore-gpu-blocklist');
app
  .whenReady()
  .then(() =>
    new BrowserWindow({ width: 1366, height: 768, webPreferences: { spellcheck: false } }).loadFile(
      process.argv.at(-1),
    ),
  );
