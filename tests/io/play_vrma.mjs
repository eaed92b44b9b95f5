// Usage: play_vrma.mjs AVATAR.json MOTION.vrma TIME... Prints where three-vrm puts every node at each time, as JSON.
import { readFileSync } from "node:fs";
import { VRMHumanoidLoaderPlugin } from "@pixiv/three-vrm";
import { createVRMAnimationHumanoidTracks, VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import { AnimationClip, AnimationMixer, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [avatarPath, motionPath, ...times] = process.argv.slice(2);
const { asset, scenes, extensions, extensionsUsed, nodes } = JSON.parse(readFileSync(avatarPath, "utf8"));
const bare = { asset, scene: 0, scenes, extensions, extensionsUsed, nodes: nodes.map(({ mesh, skin, ...node }) => node) };
const avatar = await new GLTFLoader()
  .register((parser) => new VRMHumanoidLoaderPlugin(parser))
  .parseAsync(JSON.stringify(bare), "");
const motion = await new GLTFLoader()
  .register((parser) => new VRMAnimationLoaderPlugin(parser))
  .parseAsync(new Uint8Array(readFileSync(motionPath)).buffer, "");
const humanoid = avatar.userData.vrmHumanoid;
const tracks = createVRMAnimationHumanoidTracks(motion.userData.vrmAnimations[0], humanoid, extensions.VRM ? "0" : "1");
const mixer = new AnimationMixer(avatar.scene);
mixer.clipAction(new AnimationClip("motion", -1, [...tracks.translation.values(), ...tracks.rotation.values()])).play();
const objects = await avatar.parser.getDependencies("node");
const frames = times.map((time) => {
  mixer.setTime(Number(time));
  humanoid.update();
  return objects.map((node) => node.getWorldPosition(new Vector3()).toArray());
});
console.log(JSON.stringify(frames));
