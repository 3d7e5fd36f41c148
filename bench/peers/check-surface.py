"""check-surface.py STL VOLUME_MM3: what VTK finds in a surface, once it has merged the points that coincide."""
import sys

from vtkmodules.vtkFiltersCore import vtkFeatureEdges, vtkMassProperties
from vtkmodules.vtkIOGeometry import vtkSTLReader

reader = vtkSTLReader()
reader.SetFileName(sys.argv[1])
edges, mass = vtkFeatureEdges(), vtkMassProperties()
edges.FeatureEdgesOff()
for measure in edges, mass:
    measure.SetInputConnection(reader.GetOutputPort())
    measure.Update()
print(
    f'{reader.GetOutput().GetNumberOfPolys()} triangles, {edges.GetOutput().GetNumberOfLines()} open or non-manifold'
    f' edges, volume off by {100 * (mass.GetVolume() / float(sys.argv[2]) - 1):.3f}%'
)
