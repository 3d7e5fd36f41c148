/** Apart from the contracts, so that the preload carries no schema library. */
export const CHANNELS = {
  call: 'ostium:call',
  dropped: 'ostium:dropped',
  event: 'ostium:event',
  enginePort: 'ostium:engine-port',
} as const;
