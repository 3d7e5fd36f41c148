"""centrelines.py MASK TREE.json: VMTK's centrelines in a perfect mask, from each root to the tips. Prints its seconds."""
import json
import sys
import time

import vtk
from vmtk import vmtkcenterlines

reader = vtk.vtkNIFTIImageReader()
reader.SetFileName(sys.argv[1])
reader.Update()
branches = {branch["id"]: branch for branch in json.load(open(sys.argv[2]))["branches"]}
image = reader.GetOutput()
# The phantom lies along the patient's axes. NIfTI's x and y point the other way.
image.SetOrigin([sign * reader.GetSFormMatrix().GetElement(axis, 3) for axis, sign in enumerate((-1, -1, 1))])
surface = vtk.vtkFlyingEdges3D()
surface.SetInputData(image)
surface.SetValue(0, 0.5)
smooth = vtk.vtkWindowedSincPolyDataFilter()
smooth.SetInputConnection(surface.GetOutputPort())


def root_of(branch):
    return branch if branch["parent"] is None else root_of(branches[branch["parent"]])


seconds = 0
for root in (branch for branch in branches.values() if branch["parent"] is None):
    part = vtk.vtkPolyDataConnectivityFilter()
    part.SetInputConnection(smooth.GetOutputPort())
    part.SetExtractionModeToClosestPointRegion()
    part.SetClosestPoint(root["points"][0])
    clean = vtk.vtkCleanPolyData()
    clean.SetInputConnection(part.GetOutputPort())
    clean.Update()
    step = vmtkcenterlines.vmtkCenterlines()
    step.Surface = clean.GetOutput()
    step.SeedSelectorName = "pointlist"
    step.SourcePoints = root["points"][0]
    step.TargetPoints = [mm for branch in branches.values() if root_of(branch) is root for mm in branch["points"][-1]]
    step.LogOn = 0
    started = time.perf_counter()
    step.Execute()
    seconds += time.perf_counter() - started
    assert step.Centerlines.GetNumberOfPoints() > 100
# VMTK prints to the same stream, so the figure is marked.
print(f"seconds={seconds};")
