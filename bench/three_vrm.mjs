// The peer of the spring rows. Standard input has a glTF document, one loop of root placements, and the seconds
// to spend. It prints the nanoseconds of a joint's step, and then every node's position after the first loop.
import { readFileSync } from "node:fs";
import { VRMSpringBoneLoaderPlugin } from "@pixiv/three-vrm";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const { document, roots, seconds } = JSON.parse(readFileSync(0, "utf8"));
const loader = new GLTFLoader().register((parser) => new VRMSpringBoneLoaderPlugin(parser));
const gltf = await loader.parseAsync(JSON.stringify(document), "");
const springs = gltf.userData.vrmSpringBoneManager;

function place(root) {
  gltf.scene.position.fromArray(root);
  gltf.scene.quaternion.fromArray(root, 3);
}

roots.forEach((root, frame) => {
  place(root);
  gltf.scene.updateMatrixWorld(true);
  if (frame === 0) springs.reset();
  else springs.update(1 / 60);
});
const nodes = await gltf.parser.getDependencies("node");
const positions = nodes.flatMap((node) => node.getWorldPosition(new Vector3()).toArray());

// Wall time, because CPU time would count the compiler's and the collector's threads against it.
let least = Infinity;
for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
  for (let first = 0; first < roots.length; first += 10) {
    const start = performance.now();
    for (let frame = first; frame < first + 10; frame++) {
      place(roots[frame]);
      springs.update(1 / 60);
    }
    least = Math.min(least, performance.now() - start);
  }
}
console.log((least * 1e6) / (10 * springs.joints.size), positions.join(" "));
