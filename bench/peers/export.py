"""export.py MASK OUTPUT [SERIES]: a mask to a smoothed STL with VTK, or to a DICOM SEG of SERIES with pydicom."""
import sys

import SimpleITK as sitk

mask_path, output = sys.argv[1:3]
mask = sitk.ReadImage(mask_path)
if output.endswith('.stl'):
    # Without a border, the surface is open where a vessel leaves the grid.
    mask = sitk.ConstantPad(mask, [1, 1, 1], [1, 1, 1])
voxels = sitk.GetArrayViewFromImage(mask)


def write_surface():
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonDataModel import vtkImageData
    from vtkmodules.vtkFiltersCore import vtkWindowedSincPolyDataFilter
    from vtkmodules.vtkFiltersGeneral import vtkDiscreteFlyingEdges3D
    from vtkmodules.vtkIOGeometry import vtkSTLWriter

    image = vtkImageData()
    image.SetDimensions(mask.GetSize())
    image.SetSpacing(mask.GetSpacing())
    image.SetOrigin(mask.GetOrigin())
    image.SetDirectionMatrix(mask.GetDirection())
    image.GetPointData().SetScalars(numpy_to_vtk(voxels.ravel()))
    edges = vtkDiscreteFlyingEdges3D()
    edges.SetInputData(image)
    edges.SetValue(0, 1)
    edges.ComputeNormalsOff()
    edges.ComputeGradientsOff()
    smoother = vtkWindowedSincPolyDataFilter()
    smoother.SetInputConnection(edges.GetOutputPort())
    smoother.NormalizeCoordinatesOn()
    writer = vtkSTLWriter()
    writer.SetInputConnection(smoother.GetOutputPort())
    writer.SetFileTypeToBinary()
    writer.SetFileName(output)
    writer.Write()


def write_seg(series):
    """The least that a SEG needs, so that the peer is timed at its quickest."""
    from pathlib import Path

    import numpy as np
    import pydicom

    def item(**attributes):
        data = pydicom.Dataset()
        data.update(attributes)
        return data

    images = [pydicom.dcmread(path, stop_before_pixels=True) for path in Path(series).iterdir()]
    images.sort(key=lambda image: float(image.ImagePositionPatient[2]))
    filled = [k for k, plane in enumerate(voxels) if plane.any()]
    seg = images[0].copy()
    seg.update(dict(SOPClassUID=pydicom.uid.SegmentationStorage, Modality='SEG', NumberOfFrames=len(filled)))
    seg.update(dict(BitsAllocated=1, BitsStored=1, HighBit=0, SegmentSequence=[item(SegmentNumber=1)]))
    seg.PerFrameFunctionalGroupsSequence = [
        item(
            DerivationImageSequence=[item(SourceImageSequence=[item(ReferencedSOPInstanceUID=images[k].SOPInstanceUID)])],
            PlanePositionSequence=[item(ImagePositionPatient=images[k].ImagePositionPatient)],
            SegmentIdentificationSequence=[item(ReferencedSegmentNumber=1)],
        )
        for k in filled
    ]
    seg.add_new('PixelData', 'OB', np.packbits(voxels[filled], bitorder='little').tobytes())
    seg.save_as(output)


write_surface() if output.endswith('.stl') else write_seg(sys.argv[3])
