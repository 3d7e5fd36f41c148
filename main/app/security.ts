import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { app, protocol, session } from 'electron';

export const APP_ORIGIN = 'ostium://app';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  // Mantine and Cornerstone set styles inline.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob: data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Partial<Record<string, string>> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

async function serveWindowFile(request: Request): Promise<Response> {
  const root = join(app.getAppPath(), 'dist', 'window');
  const path = join(root, new URL(request.url).pathname);
  const type = CONTENT_TYPES[extname(path)];
  const body = type && path.startsWith(root + sep) ? await readFile(path).catch(() => undefined) : undefined;
  if (!type || !body) return new Response(null, { status: 404 });
  return new Response(body, { headers: { 'Content-Type': type, 'Content-Security-Policy': CONTENT_SECURITY_POLICY } });
}

/** Confines every page to the app's own files. Call it before the app is ready. */
export function lockDown(): void {
  app.commandLine.appendSwitch('disable-background-networking');
  // Chromium's own services pass by the request filter below, but not by this.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  protocol.registerSchemesAsPrivileged([{ scheme: 'ostium', privileges: { standard: true, secure: true } }]);

  // The spell checker would fetch its dictionaries.
  app.on('session-created', (created) => created.setSpellCheckerLanguages([]));

  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-frame-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
  });

  void app.whenReady().then(() => {
    const { defaultSession } = session;
    protocol.handle('ostium', serveWindowFile);
    defaultSession.setPermissionCheckHandler(() => false);
    defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
    defaultSession.on('will-download', (event) => event.preventDefault());
    defaultSession.webRequest.onBeforeRequest(({ url }, answer) => {
      answer({ cancel: ![`${APP_ORIGIN}/`, 'blob:', 'data:', 'devtools:'].some((start) => url.startsWith(start)) });
    });
  });
}
