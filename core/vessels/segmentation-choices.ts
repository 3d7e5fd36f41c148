// Apart from the schema, so that the command can list its choices without loading zod.

export const SEGMENTATION_METHODS = ['adaptive', 'losp', 'ml', 'mll'] as const;
export const MIXTURES = ['gaussian-uniform', 'maxwell-gaussian-uniform'] as const;
export const ORIENTATIONS = ['tensor', 'hessian'] as const;

/** σg and σh are the paper's. */
export const SEGMENTATION_DEFAULTS = {
  method: 'adaptive',
  sensitivity: 0.5,
  orientation: 'tensor',
  sigmaG: 1,
  sigmaH: 0.2,
} as const;
