import { type BatchedMesh, Box3, type InstancedMesh, Matrix4, type Mesh, type Object3D, Vector3 } from "three";
import { init, MeshGround, SinewError } from "../index.js";
import { descendants, isMesh } from "./model.js";

/** Some of a mesh's corners, which use some of its vertices, at a place in the world. */
interface Piece {
  place: Matrix4;
  start: number;
  count: number;
  vertexStart: number;
  vertexCount: number;
}

const isInstanced = (mesh: Mesh): mesh is InstancedMesh => "isInstancedMesh" in mesh;
const isBatched = (mesh: Mesh): mesh is BatchedMesh => "isBatchedMesh" in mesh;

/** Undefined for a deleted instance, which three.js tells only by -1 or by throwing. */
function geometryOf(mesh: BatchedMesh, instance: number): number | undefined {
  try {
    const id = mesh.getGeometryIdAt(instance);
    return id >= 0 ? id : undefined;
  } catch {
    return undefined;
  }
}

function batchedPieces(mesh: BatchedMesh): Piece[] {
  if (typeof (mesh as Partial<BatchedMesh>).instanceCount !== "number")
    throw new SinewError("a BatchedMesh can be a ground only with three.js r170 or later; leave it out, or upgrade");
  const pieces: Piece[] = [];
  for (let instance = 0; pieces.length < mesh.instanceCount && instance < mesh.maxInstanceCount; instance++) {
    const geometry = geometryOf(mesh, instance),
      range = geometry === undefined ? null : mesh.getGeometryRangeAt(geometry);
    if (range)
      pieces.push({ ...range, place: mesh.getMatrixAt(instance, new Matrix4()).premultiply(mesh.matrixWorld) });
  }
  return pieces;
}

function piecesOf(mesh: Mesh): Piece[] {
  if (isBatched(mesh)) return batchedPieces(mesh);
  const { index, attributes } = mesh.geometry;
  const whole = {
    start: 0,
    count: (index ?? attributes.position).count,
    vertexStart: 0,
    vertexCount: attributes.position.count,
  };
  if (!isInstanced(mesh)) return [{ ...whole, place: mesh.matrixWorld }];
  return Array.from({ length: mesh.count }, (_, instance) => ({
    ...whole,
    place: new Matrix4().fromArray(mesh.instanceMatrix.array, 16 * instance).premultiply(mesh.matrixWorld),
  }));
}

function addTriangles(mesh: Mesh, piece: Piece, origin: Vector3, vertices: number[], indices: number[]): void {
  const { index } = mesh.geometry,
    { place, start, count, vertexStart, vertexCount } = piece;
  const first = vertices.length / 3 - vertexStart,
    point = new Vector3();
  for (let vertex = vertexStart; vertex < vertexStart + vertexCount; vertex++)
    mesh.getVertexPosition(vertex, point).applyMatrix4(place).sub(origin).toArray(vertices, vertices.length);
  const mirrored = place.determinant() < 0;
  const corner = (at: number): number => first + (index ? index.getX(at) : at);
  for (let at = start; at + 2 < start + count; at += 3) {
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
      for (const piece of piecesOf(mesh)) addTriangles(mesh, piece, origin, vertices, indices);
  if (indices.length === 0) throw new SinewError("the ground has no triangles; give an object with meshes below it");
  faceUp(vertices, indices);
  return new MeshGround({ vertices, indices, origin });
}
