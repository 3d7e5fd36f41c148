"""raters.py OUTPUT MASK...: the STAPLE consensus of the masks, with SimpleITK."""
import sys

import SimpleITK as sitk

masks = [sitk.ReadImage(path, sitk.sitkUInt8) for path in sys.argv[2:]]
sitk.WriteImage(sitk.STAPLE(masks, 1.0) > 0.5, sys.argv[1])
