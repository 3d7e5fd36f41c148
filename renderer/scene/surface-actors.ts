import vtkDataArray from '@kitware/vtk.js/Common/Core/DataArray';
import vtkPolyData from '@kitware/vtk.js/Common/DataModel/PolyData';
import vtkActor from '@kitware/vtk.js/Rendering/Core/Actor';
import vtkMapper from '@kitware/vtk.js/Rendering/Core/Mapper';
import type vtkRenderer from '@kitware/vtk.js/Rendering/Core/Renderer';
import { toRgba } from '@mantine/core';
import { extent } from 'd3-array';
import type { Mesh } from '../../core/geometry/mesh';
import type { Shape } from '../shell/feature';
import { addNormals, piecesOf } from './mesh-pieces';
import type { MeshPiece } from './mesh-pieces';
import { inTurns } from './pause';

/** It copies the vertices that it uses, so that it does not keep the whole of an old mesh alive. */
function actorOf({ triangles }: MeshPiece, points: Float32Array, normals: Float32Array): vtkActor {
  const [first = 0, last = 0] = extent(triangles);
  const cells = new Uint32Array((4 * triangles.length) / 3).fill(3);
  for (let n = 0; n < triangles.length; n++) cells[n + 1 + Math.floor(n / 3)] = triangles[n] - first;
  const [ownPoints, values] = [points, normals].map((all) => all.slice(3 * first, 3 * last + 3));
  const data = vtkPolyData.newInstance();
  data.getPoints().setData(ownPoints, 3);
  data.getPolys().setData(cells);
  data.getPointData().setNormals(vtkDataArray.newInstance({ numberOfComponents: 3, values }));
  const mapper = vtkMapper.newInstance();
  mapper.setInputData(data);
  const actor = vtkActor.newInstance();
  actor.setMapper(mapper);
  actor.getProperty().set({ ambient: 0.2, diffuse: 0.8, specular: 0.25, specularPower: 20 });
  return actor;
}

/** The surfaces of a renderer. A piece's actor lives as long as some mesh that is shown has that piece. */
export class SurfaceActors {
  private readonly actors = new Map<string, vtkActor>();
  private keys = new Map<Mesh, string[]>();

  constructor(private readonly renderer: vtkRenderer) {}

  /** `upload` is to draw the renderer, which then has just one new piece showing. */
  async show(shapes: Shape[], upload: () => Promise<void>): Promise<void> {
    for (const actor of this.actors.values()) actor.setVisibility(false);
    const keys = new Map<Mesh, string[]>();
    for (const { mesh } of shapes) keys.set(mesh, this.keys.get(mesh) ?? (await this.add(mesh, upload)));
    this.keys = keys;
    // Of two surfaces in the very same place, the later one shows.
    const colors = new Map(shapes.flatMap(({ mesh, color }) => (keys.get(mesh) ?? []).map((key) => [key, color])));
    for (const [key, actor] of this.actors) {
      const color = colors.get(key);
      if (color) {
        const { r, g, b } = toRgba(color);
        actor.getProperty().setColor(r / 255, g / 255, b / 255);
        actor.setVisibility(true);
      } else {
        this.renderer.removeActor(actor);
        this.actors.delete(key);
      }
    }
  }

  private async add(mesh: Mesh, upload: () => Promise<void>): Promise<string[]> {
    const pieces: MeshPiece[] = [];
    const normals = new Float32Array(mesh.points.length);
    for await (const piece of inTurns(piecesOf(mesh))) {
      pieces.push(piece);
      addNormals({ points: mesh.points, triangles: piece.triangles }, normals);
    }
    for (const piece of pieces.filter(({ key }) => !this.actors.has(key))) {
      const actor = actorOf(piece, mesh.points, normals);
      this.actors.set(piece.key, actor);
      this.renderer.addActor(actor);
      await upload();
      actor.setVisibility(false);
    }
    return pieces.map(({ key }) => key);
  }
}
