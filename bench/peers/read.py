"""read.py FOLDER [OUTPUT]: reads a DICOM series with SimpleITK, and prints the reading's seconds and the voxels' sum."""
import json
import sys
import time

import SimpleITK as itk


def read():
    started = time.perf_counter()
    reader = itk.ImageSeriesReader()
    reader.SetFileNames(reader.GetGDCMSeriesFileNames(sys.argv[1]))
    return reader.Execute(), time.perf_counter() - started


if len(sys.argv) > 2:
    itk.WriteImage(read()[0], sys.argv[2])
else:
    first = read()[1]
    image, seconds = read()
    total = int(itk.GetArrayViewFromImage(image).sum(dtype="int64"))
    print(json.dumps({"firstSeconds": first, "seconds": seconds, "sum": total}))
