"""aneurysm.py IMAGE X,Y,Z OUTPUT: grows a region from the click with SimpleITK, and opens it to shed the parent vessel."""
import json
import sys

import SimpleITK as sitk

REACH_MM = 15
# Of the widest ball that fits: the opening must not fit in the parent vessel.
OPENING_SHARE = 0.7

image = sitk.ReadImage(sys.argv[1])
point = [float(mm) for mm in sys.argv[2].split(',')]
reach = [round(REACH_MM / mm) for mm in image.GetSpacing()]
centre = image.TransformPhysicalPointToIndex(point)
start = [max(0, at - far) for at, far in zip(centre, reach)]
crop = image[tuple(slice(first, at + far) for first, at, far in zip(start, centre, reach))]
seeds = [crop.TransformPhysicalPointToIndex(point)]


def part_with_click(mask):
    return sitk.ConnectedThreshold(mask, seeds, 1, 1)


def distance_from(mask):
    return sitk.SignedMaurerDistanceMap(mask, squaredDistance=False, useImageSpacing=True)


lumen = part_with_click(sitk.OtsuThreshold(crop, 0, 1))
depth = distance_from(lumen == 0)
radius = OPENING_SHARE * float(sitk.GetArrayViewFromImage(depth).max())
sac = part_with_click((distance_from(depth > radius) <= radius) & lumen)

shape = sitk.LabelShapeStatisticsImageFilter()
shape.ComputeFeretDiameterOn()
shape.Execute(sac)
mask = sitk.Image(image.GetSize(), sitk.sitkUInt8)
mask.CopyInformation(image)
mask[tuple(slice(first, first + size) for first, size in zip(start, sac.GetSize()))] = sac
sitk.WriteImage(mask, sys.argv[3])
print(json.dumps({'volumeMm3': shape.GetPhysicalSize(1), 'maxDiameterMm': shape.GetFeretDiameter(1)}))
