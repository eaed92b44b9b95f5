// What makes a glTF file unfit to show, in words that say what to do.
import { type Mesh, type Object3D, Triangle } from "three";
import type { GltfFile, GltfJson } from "./glb.js";

export const AGAIN = "copy or export it again";

/** GLTFLoader would never finish with nodes that hold each other. */
function checkTree({ nodes = [] }: GltfJson): void {
  const held = new Set<number>();
  for (const child of nodes.flatMap(({ children = [] }) => children)) {
    if (held.has(child) || !(child in nodes)) throw new Error(`node ${child} is missing or has two parents; ${AGAIN}`);
    held.add(child);
  }
  const reached = [...nodes.keys()].filter((node) => !held.has(node));
  for (const node of reached) reached.push(...(nodes[node].children ?? []));
  if (reached.length < nodes.length) throw new Error(`its nodes form a loop; ${AGAIN}`);
}

async function checkBuffers({ json: { buffers = [] }, binary }: GltfFile): Promise<void> {
  for (const [index, { uri, byteLength, extensions }] of buffers.entries()) {
    // A stand-in for compressed data has none of its own.
    if (uri === undefined && extensions) continue;
    const data = uri === undefined ? undefined : await fetch(uri).catch(() => null);
    if (data === null) throw new Error(`the text of buffer ${index} is damaged; ${AGAIN}`);
    const length = data ? (await data.blob()).size : (binary?.length ?? 0);
    if (length < byteLength) throw new Error(`its data is cut short, at ${length} of ${byteLength} bytes; ${AGAIN}`);
  }
}

export async function checkFile(file: GltfFile): Promise<void> {
  const { meshes, animations } = file.json;
  checkTree(file.json);
  if (!meshes?.length && animations?.length)
    throw new Error("it is an animation, with no mesh to show; open the character, or give both to the sinew command");
  if (!meshes?.length) throw new Error("it has no triangles, so there is nothing to show");
  await checkBuffers(file);
}

function hasArea(mesh: Mesh): boolean {
  const { index, attributes } = mesh.geometry,
    triangle = new Triangle();
  const count = mesh.geometry.hasAttribute("position") ? (index ?? attributes.position).count : 0;
  for (let at = 0; at + 2 < count; at += 3) {
    [triangle.a, triangle.b, triangle.c].forEach((corner, i) =>
      mesh.getVertexPosition(index ? index.getX(at + i) : at + i, corner).applyMatrix4(mesh.matrixWorld),
    );
    if (triangle.getArea() > 0) return true;
  }
  return false;
}

/** A file that was still being written has its full length, and zeros for data. Returns the meshes that are blank. */
export function checkVisible(scene: Object3D): string[] {
  const meshes: Mesh[] = [];
  scene.updateMatrixWorld(true);
  scene.traverse((object) => "isMesh" in object && meshes.push(object as Mesh));
  const blank = meshes.filter((mesh) => !hasArea(mesh));
  if (blank.length === meshes.length)
    throw new Error(`none of its triangles has any size, as in a half-written file; ${AGAIN}`);
  return blank.map(({ name }) => name);
}
