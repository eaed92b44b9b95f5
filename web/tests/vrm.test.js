// Sinew beside three-vrm.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { Actor } from "sinew-web/three";
import {
  AnimationClip,
  AnimationMixer,
  Object3D,
  Quaternion,
  QuaternionKeyframeTrack,
  Vector3,
  VectorKeyframeTrack,
} from "three";
import { ASSETS, loadGltf, NEEDS_ASSETS, ROOT, run, worldOf } from "./support.js";

const avatar = () => loadGltf(join(ASSETS, "vrm/godette.vrm"), (parser) => new VRMLoaderPlugin(parser));
const library = readFileSync(join(ROOT, "libraries/humanoid.json"));

test("Sinew alone swings the avatar's springs", NEEDS_ASSETS, async () => {
  const gltf = await avatar(),
    { vrm } = gltf.userData;
  const manager = vrm.springBoneManager,
    hair = [...manager.joints].map(({ bone }) => bone);
  const actor = await Actor.create(gltf, { rig: library });
  assert.equal(actor.joint("left_hand"), vrm.humanoid.getRawBoneNode("leftHand"));
  const turns = () => hair.flatMap(({ quaternion }) => [...quaternion]),
    atRest = turns();
  run(0.5, (time) => {
    vrm.scene.position.x += 2 * time;
    const before = turns();
    vrm.update(time);
    assert.deepEqual(turns(), before);
    actor.update(time);
  });
  assert.ok(turns().some((value, i) => Math.abs(value - atRest[i]) > 0.02));
  const { length } = actor.rig.processors;
  actor.loadRig(actor.saveRig());
  assert.equal(actor.rig.processors.length, length);
  actor.dispose();
  assert.equal(vrm.springBoneManager, manager);
});

test("three-vrm's springs stay off until the last of two actors is disposed", NEEDS_ASSETS, async () => {
  const gltf = await avatar(),
    { vrm } = gltf.userData,
    manager = vrm.springBoneManager;
  const [first, second] = await Promise.all([Actor.create(gltf), Actor.create(gltf)]);
  first.dispose();
  first.dispose();
  second.clone().dispose();
  assert.equal(vrm.springBoneManager, undefined);
  second.dispose();
  assert.equal(vrm.springBoneManager, manager);
});

test("the eyes aim from where Sinew has turned the head", NEEDS_ASSETS, async () => {
  const gltf = await avatar(),
    { vrm } = gltf.userData;
  const actor = await Actor.create(gltf, { rig: library });
  const { position } = (vrm.lookAt.target = new Object3D());
  position
    .copy(vrm.lookAt.faceFront)
    .setX(1.1)
    .multiplyScalar(3)
    .setY(worldOf(actor.joint("head")).y);
  actor.character.enable("Look");
  actor.character.setTarget("look", position);
  run(2, (time) => {
    vrm.update(time);
    actor.update(time);
  });
  const { yaw } = vrm.lookAt;
  assert.ok(Math.abs(yaw) < 10, `the eyes turn ${yaw} degrees further than the head`);
  vrm.scene.updateMatrixWorld();
  vrm.lookAt.lookAt(position);
  assert.ok(Math.abs(vrm.lookAt.yaw - yaw) < 0.01);
});

test("a clip for the normalised bones gives the pose that three-vrm gives", NEEDS_ASSETS, async () => {
  const gltf = await avatar(),
    { humanoid } = gltf.userData.vrm;
  const actor = await Actor.create(gltf, { rig: { version: 1 } }),
    name = (tag) => humanoid.getNormalizedBoneNode(tag).name;
  const turn = new Quaternion().setFromAxisAngle(new Vector3(1, 2, 3).normalize(), 0.8);
  const clip = new AnimationClip("pose", 1, [
    new VectorKeyframeTrack(`${name("hips")}.position`, [0, 1], [0, 1, 0, 0.2, 0.7, 0.3]),
    ...["hips", "leftUpperLeg", "rightLowerArm"].map(
      (tag) => new QuaternionKeyframeTrack(`${name(tag)}.quaternion`, [0, 1], [0, 0, 0, 1, ...turn]),
    ),
  ]);
  const places = () => ["left_foot", "right_hand"].map((tag) => worldOf(actor.joint(tag)));
  Object.assign(actor.character, { clip: actor.createClip(clip), clipTime: 0.5 });
  actor.update(0);
  const ours = places();
  actor.dispose();
  const mixer = new AnimationMixer(gltf.scene);
  mixer.clipAction(clip).play();
  mixer.setTime(0.5);
  humanoid.update();
  ["leftFoot", "rightHand"].forEach((tag, i) =>
    assert.ok(worldOf(humanoid.getRawBoneNode(tag)).distanceTo(ours[i]) < 1e-3),
  );
});
