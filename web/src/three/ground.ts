import { Box3, type InstancedMesh, Matrix4, type Mesh, type Object3D, Vector3 } from "three";
import { init, MeshGround, SinewError } from "../index.js";
import { descendants, isMesh } from "./model.js";

const isInstanced = (mesh: Mesh): mesh is InstancedMesh => "isInstancedMesh" in mesh;

function placesOf(mesh: Mesh): Matrix4[] {
  if (!isInstanced(mesh)) return [mesh.matrixWorld];
  return Array.from({ length: mesh.count }, (_, index) =>
    new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * index).premultiply(mesh.matrixWorld),
  );
}

function addTriangles(mesh: Mesh, place: Matrix4, origin: Vector3, vertices: number[], indices: number[]): void {
  const { index, attributes } = mesh.geometry;
  const first = vertices.length / 3,
    point = new Vector3();
  for (let vertex = 0; vertex < attributes.position.count; vertex++)
    mesh.getVertexPosition(vertex, point).applyMatrix4(place).sub(origin).toArray(vertices, vertices.length);
  const mirrored = place.determinant() < 0;
  const corner = (at: number): number => first + (index ? index.getX(at) : at);
  for (let at = 0; at + 2 < (index ?? attributes.position).count; at += 3) {
    const a = corner(at),
      b = corner(at + 1),
      c = corner(at + 2);
    indices.push(a, mirrored ? c : b, mirrored ? b : c);
  }
}

/** Nothing can stand on a ground whose faces all point down, so it can only have been wound the other way. */
function faceUp(vertices: number[], indices: number[]): void {
  const a = new Vector3(),
    b = new Vector3(),
    c = new Vector3();
  let up = 0,
    down = 0;
  for (let at = 0; at < indices.length; at += 3) {
    a.fromArray(vertices, 3 * indices[at]);
    const area = b
      .fromArray(vertices, 3 * indices[at + 1])
      .sub(a)
      .cross(c.fromArray(vertices, 3 * indices[at + 2]).sub(a)).y;
    up += Math.max(area, 0);
    down += Math.max(-area, 0);
  }
  if (down > 10 * up) indices.reverse();
}

/** A ground from the meshes at and below `object`, where they are now. */
export async function createGround(
  object: Object3D,
  include: (mesh: Mesh) => boolean = () => true,
): Promise<MeshGround> {
  await init();
  object.updateWorldMatrix(true, false);
  object.updateMatrixWorld(true);
  const origin = new Box3().setFromObject(object).getCenter(new Vector3());
  const vertices: number[] = [],
    indices: number[] = [];
  for (const mesh of descendants(object).filter(isMesh))
    if (mesh.geometry.hasAttribute("position") && include(mesh))
      for (const place of placesOf(mesh)) addTriangles(mesh, place, origin, vertices, indices);
  if (indices.length === 0) throw new SinewError("the ground has no triangles; give an object with meshes below it");
  faceUp(vertices, indices);
  return new MeshGround({ vertices, indices, origin });
}
