// A three.js model as a skeleton.
import { type AnimationClip, Matrix4, type Mesh, Object3D, type SkinnedMesh, Vector3 } from "three";
import type { GLTF } from "three/addons/loaders/GLTFLoader.js";
import { POSE_FLOATS, SinewError, Skeleton, type Skin, type Vector } from "../index.js";
import { bindClips, type BoundClip, type Proxies } from "./clips.js";
import { normalisedBones, type Vrm, vrmOf } from "./vrm.js";

/** A loaded glTF or VRM file, or the object above any skeleton. */
export type ModelSource = GLTF | Object3D;

interface GltfJson {
  nodes?: { name?: string; extensions?: object }[];
  extensions?: Record<string, unknown>;
}

export interface Model {
  /** Its local space is model space. */
  root: Object3D;
  /** Of a glTF file, joint N is node N, as in the command. */
  joints: Object3D[];
  clips: BoundClip[];
  proxies?: Proxies;
  /** three-vrm's, if it loaded the file. */
  vrm?: Vrm;
  /** The JSON that Builder.readVrm needs, if the file has any of VRM's extensions. */
  vrmJson?: string;
  forward?: Vector;
}

export const isMesh = (object: Object3D): object is Mesh => "isMesh" in object;
const isSkinned = (object: Object3D): object is SkinnedMesh => "isSkinnedMesh" in object;

export function descendants(root: Object3D): Object3D[] {
  const found: Object3D[] = [];
  root.traverse((object) => found.push(object));
  return found;
}

export async function nodesOf(source: ModelSource): Promise<Pick<Model, "root" | "joints">> {
  if (!("parser" in source)) return { root: source, joints: descendants(source).slice(1) };
  const joints = (await source.parser.getDependencies("node")) as Object3D[];
  return { root: source.scenes.length > 0 ? source.scene : new Object3D(), joints };
}

/** It must be at rest. */
export function openModel(
  source: ModelSource,
  { root, joints }: Pick<Model, "root" | "joints">,
  clips: readonly AnimationClip[] = source.animations,
): Model {
  const vrm = vrmOf(source),
    proxies = vrm && normalisedBones(root, vrm);
  const model = { root, joints, vrm, proxies, clips: bindClips({ root, joints, proxies }, clips) };
  if (!("parser" in source)) return model;
  const { nodes = [], extensions = {} } = source.parser.json as GltfJson;
  const isVrm = [{ extensions }, ...nodes].some((owner) =>
    Object.keys(owner.extensions ?? {}).some((name) => name.startsWith("VRM")),
  );
  const facing = "VRMC_vrm" in extensions ? 1 : "VRM" in extensions ? -1 : 0;
  return {
    ...model,
    vrmJson: isVrm ? JSON.stringify({ nodes, extensions }) : undefined,
    forward: { x: 0, y: 0, z: facing },
  };
}

/** Leaves out a ground that `sinew walk --with-ground` saved with the character. */
function meshesBelow(object: Object3D): Mesh[] {
  if (object.userData.sinew_ground === true) return [];
  return [...(isMesh(object) ? [object] : []), ...object.children.flatMap(meshesBelow)];
}

function nearestJoint(object: Object3D | null, ids: Map<Object3D, number>): number {
  return object ? (ids.get(object) ?? nearestJoint(object.parent, ids)) : -1;
}

/** An interleaved attribute has no getComponent in older versions of three.js. */
const COMPONENTS = ["getX", "getY", "getZ", "getW"] as const;

function readSkin(root: Object3D, ids: Map<Object3D, number>): Skin {
  const meshes = meshesBelow(root).filter(
    (mesh) => mesh.geometry.hasAttribute("position") && (isSkinned(mesh) || nearestJoint(mesh, ids) >= 0),
  );
  const total = meshes.reduce((sum, mesh) => sum + mesh.geometry.attributes.position.count, 0);
  const skin = {
    positions: new Float32Array(3 * total),
    joints: new Uint16Array(4 * total),
    weights: new Float32Array(4 * total),
  };
  const toModel = new Matrix4(),
    point = new Vector3();
  let next = 0;
  for (const mesh of meshes) {
    const { position, skinIndex, skinWeight } = mesh.geometry.attributes;
    const bones = isSkinned(mesh) ? mesh.skeleton.bones.map((bone) => nearestJoint(bone, ids)) : undefined;
    const carrier = nearestJoint(mesh, ids);
    toModel.copy(root.matrixWorld).invert().multiply(mesh.matrixWorld);
    for (let vertex = 0; vertex < position.count; vertex++, next++) {
      mesh
        .getVertexPosition(vertex, point)
        .applyMatrix4(toModel)
        .toArray(skin.positions, 3 * next);
      for (let i = 0; i < (bones ? 4 : 1); i++) {
        const joint = bones ? bones[skinIndex[COMPONENTS[i]](vertex)] : carrier;
        if (!(joint >= 0)) continue;
        skin.joints[4 * next + i] = joint;
        skin.weights[4 * next + i] = bones ? skinWeight[COMPONENTS[i]](vertex) : 1;
      }
    }
  }
  return skin;
}

/** The pose that the model has now becomes the rest pose. */
export function createSkeleton({ root, joints }: Model, forward?: Vector, up?: Vector): Skeleton {
  if (joints.length === 0) throw new SinewError("the model has no nodes; export it with its armature");
  root.updateWorldMatrix(true, false);
  root.updateMatrixWorld(true);
  const ids = new Map(joints.map((joint, id) => [joint, id]));
  const bones = new Set<Object3D>(
    descendants(root)
      .filter(isSkinned)
      .flatMap((mesh) => mesh.skeleton.bones),
  );
  const rest = new Float32Array(POSE_FLOATS * joints.length);
  joints.forEach(({ position, quaternion, scale }, id) => {
    rest.set([...position, ...quaternion, ...scale], POSE_FLOATS * id);
  });
  return new Skeleton({
    parents: joints.map((joint) => nearestJoint(joint.parent, ids)),
    rest,
    // GLTFLoader changes names to suit its tracks, and keeps the file's in userData.
    names: joints.map(({ name, userData }) => (typeof userData.name === "string" ? userData.name : name)),
    skinned: joints.map((joint) => bones.has(joint)),
    skin: readSkin(root, ids),
    forward,
    up,
  });
}
