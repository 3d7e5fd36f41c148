"""vesselness.py DICOM_FOLDER MASK X,Y,Z...: Frangi's vesselness at three scales, then a flood fill from the seeds."""
import sys

import SimpleITK as sitk

folder, output, *seeds = sys.argv[1:]
image = sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(folder), sitk.sitkFloat32)
# Lung and calcium would otherwise give the strongest responses.
image = sitk.Clamp(image, lowerBound=-100, upperBound=600)
best = None
for sigma in (0.7, 1.1, 1.7):
    blurred = sitk.SmoothingRecursiveGaussian(image, sigma) * sigma**2
    response = sitk.ObjectnessMeasure(blurred, alpha=0.5, beta=0.5, gamma=50, scaleObjectnessMeasure=False)
    best = response if best is None else sitk.Maximum(best, response)
indices = [image.TransformPhysicalPointToIndex([float(mm) for mm in seed.split(",")]) for seed in seeds]
sitk.WriteImage(sitk.ConnectedThreshold(best, indices, lower=0.2, upper=1e9), output)
