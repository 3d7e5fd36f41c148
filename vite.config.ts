import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'renderer',
  cacheDir: '../.cache/vite',
  plugins: [react()],
  worker: { format: 'es' },
  logLevel: 'warn',
  build: {
    outDir: '../dist/window',
    emptyOutDir: true,
    rolldownOptions: {
      // Cornerstone brings along vtk.js's XML reader, which asks for Node's `url` and is never used.
      onLog: (level, log, report) => log.message.includes('@oozcitak/url') || report(level, log),
    },
    target: 'esnext',
    reportCompressedSize: false,
    // The page loads from the local disk.
    chunkSizeWarningLimit: Infinity,
  },
});
