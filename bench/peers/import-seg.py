"""import-seg.py SEG SERIES OUTPUT: a one-segment DICOM SEG to a mask on an axial series, with pydicom and SimpleITK."""
import sys
from pathlib import Path

import numpy as np
import pydicom
import SimpleITK as sitk

seg_path, series, output = sys.argv[1:]
images = [pydicom.dcmread(path, stop_before_pixels=True) for path in Path(series).iterdir()]
images.sort(key=lambda image: float(image.ImagePositionPatient[2]))
depths = np.array([float(image.ImagePositionPatient[2]) for image in images])
seg = pydicom.dcmread(seg_path)
voxels = np.zeros((len(images), seg.Rows, seg.Columns), np.uint8)
for group, frame in zip(seg.PerFrameFunctionalGroupsSequence, seg.pixel_array):
    voxels[np.abs(depths - float(group.PlanePositionSequence[0].ImagePositionPatient[2])).argmin()] = frame
mask = sitk.GetImageFromArray(voxels)
mask.SetOrigin([float(mm) for mm in images[0].ImagePositionPatient])
mask.SetSpacing([*(float(mm) for mm in images[0].PixelSpacing[::-1]), depths[1] - depths[0]])
sitk.WriteImage(mask, output)
