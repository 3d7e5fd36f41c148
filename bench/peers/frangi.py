"""Frangi's vesselness with SimpleITK at three scales, thresholded by Otsu's method: IMAGE OUTPUT."""
import sys

import SimpleITK as sitk

image = sitk.ReadImage(sys.argv[1], sitk.sitkFloat32)
finest = min(image.GetSpacing())
best = None
for sigma in (finest, 2 * finest, 4 * finest):
    smooth = sitk.SmoothingRecursiveGaussian(image, sigma) * sigma**2
    vesselness = sitk.ObjectnessMeasure(smooth, objectDimension=1, brightObject=True)
    best = vesselness if best is None else sitk.Maximum(best, vesselness)
sitk.WriteImage(sitk.OtsuThreshold(best, 0, 1), sys.argv[2])
