// Runs three-vrm's constraints and springs on the job on standard input, and prints every node's world position
// in each frame. A job is a glTF document, and for each frame at 60 Hz the root and the turns of some nodes.
import { readFileSync } from "node:fs";
import { VRMNodeConstraintLoaderPlugin, VRMSpringBoneLoaderPlugin } from "@pixiv/three-vrm";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const { document, frames } = JSON.parse(readFileSync(0, "utf8"));
const { asset, scenes, extensions, extensionsUsed } = document;
const bare = { asset, scene: 0, scenes, extensions, extensionsUsed, nodes: document.nodes.map(({ mesh, skin, ...node }) => node) };
const gltf = await new GLTFLoader()
  .register((parser) => new VRMSpringBoneLoaderPlugin(parser))
  .register((parser) => new VRMNodeConstraintLoaderPlugin(parser))
  .parseAsync(JSON.stringify(bare), "");
const nodes = await gltf.parser.getDependencies("node");
const { vrmSpringBoneManager: springs, vrmNodeConstraintManager: constraints } = gltf.userData;

const positions = frames.map((frame, index) => {
  gltf.scene.position.fromArray(frame.position);
  gltf.scene.quaternion.fromArray(frame.rotation);
  for (const [node, turn] of Object.entries(frame.turns)) nodes[node].quaternion.fromArray(turn);
  constraints?.update();
  gltf.scene.updateMatrixWorld(true);
  if (index === 0) springs?.reset();
  else springs?.update(1 / 60);
  gltf.scene.updateMatrixWorld(true);
  return nodes.map((node) => node.getWorldPosition(new Vector3()).toArray());
});
console.log(JSON.stringify(positions));
