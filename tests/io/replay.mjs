// Usage: replay.mjs FILE.glb CLIP. Prints where three.js puts every bone at a few times, as JSON.
import { readFileSync } from "node:fs";
import { AnimationMixer, Vector3 } from "three";
import { MeshoptDecoder } from "three/examples/jsm/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

const [path, name] = process.argv.slice(2);
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
const mixer = new AnimationMixer(scene);
mixer.clipAction(animations.find((clip) => clip.name === name)).play();
const frames = [0, 0.1, 0.25, 0.4, 0.6].map((time) => {
  mixer.setTime(time);
  return scene.getObjectsByProperty("isBone", true).map((bone) => bone.getWorldPosition(new Vector3()).toArray());
});
console.log(JSON.stringify(frames));
