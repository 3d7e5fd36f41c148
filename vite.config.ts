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
    target: 'esnext',
    reportCompressedSize: false,
    // The page loads from the local disk.
    chunkSizeWarningLimit: Infinity,
  },
});
