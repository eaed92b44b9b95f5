// Prints an avatar's matrices after a second of IK and springs, in the module that the argument names.
import { join } from "node:path";
import { Actor, init } from "sinew-web/three";
import { ASSETS, loadGltf, run } from "./support.js";

await init(import.meta.resolve(`sinew-web/${process.argv[2]}`));
const processors = [
  { type: "two_bone", root: "left_upper_arm", tip: "left_hand", target: "ball" },
  { type: "chain", root: "right_upper_arm", tip: "right_hand", target: "ball" },
  { type: "look_at", tip: "head", target: "ball" },
];
const gltf = await loadGltf(join(ASSETS, "vrm/godette.vrm"));
const actor = await Actor.create(gltf, { rig: { version: 1, sets: [{ name: "Catch", processors }] } });
run(1, (seconds) => {
  actor.object.position.x += seconds;
  actor.character.setTarget("ball", { x: 0.9, y: 1, z: 0.2 });
  actor.update(seconds);
});
const types = actor.rig.processors.map(({ type }) => type);
console.log(JSON.stringify({ types, matrices: [...actor.character.matrices] }));
