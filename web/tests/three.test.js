import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { Actor, createGround, DebugLines, Hit, HostGround, MeshGroup } from "sinew-web/three";
import {
  AnimationClip,
  AnimationMixer,
  BatchedMesh,
  BoxGeometry,
  Group,
  Matrix4,
  Mesh,
  QuaternionKeyframeTrack,
  Vector3,
} from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { ASSETS, loadGltf, MODELS, NEEDS_ASSETS, ROOT, run, sinew, worldOf } from "./support.js";

const creature = () => loadGltf(join(MODELS, "creature.glb"));
const poseOf = (actor) => actor.joints.flatMap(({ position, quaternion }) => [...position, ...quaternion]);
const oneSet = (...processors) => ({ version: 1, sets: [{ name: "A", processors }] });

test("a model walks to a goal, under a parent that is moved, turned and scaled", async () => {
  const gltf = await creature(),
    parent = new Group().add(gltf.scene);
  parent.position.set(100, 1, 0);
  parent.rotation.y = 1;
  parent.scale.setScalar(2);
  const ground = await createGround(new Mesh(new BoxGeometry(50, 2, 50)).translateX(100));
  const actor = await Actor.create(gltf, { ground }),
    goal = new Vector3(96, 1, 5);
  actor.walkTo(goal);
  run(10, (time) => actor.update(time));
  assert.ok(actor.walker.body().standing);
  assert.ok(goal.distanceTo(actor.walker.body().ground) < 0.1);
  for (let leg = 0; leg < 8; leg++) {
    const foot = actor.walker.foot(leg);
    assert.ok(foot.planted && Math.abs(foot.contact.y - 1) < 0.02);
    assert.ok(worldOf(actor.joints[foot.joint]).distanceTo(foot.position) < 0.02);
  }
  const lines = new DebugLines();
  lines.update(actor);
  assert.ok(lines.geometry.drawRange.count > 48);
});

test("a host's moving surface carries a walker", async () => {
  let x = 0;
  const ground = new HostGround({
    cast({ origin, direction, length }, hit) {
      Object.assign(hit, { distance: -origin.y / direction.y, surface: 1 });
      Object.assign(hit.normal, { x: 0, y: 1, z: 0 });
      return direction.y < 0 && hit.distance >= 0 && hit.distance <= length;
    },
    place: (_, { position }) => Boolean(Object.assign(position, { x })),
  });
  const actor = await Actor.create(await creature(), { ground });
  run(0.5, (time) => actor.update(time));
  const before = actor.walker.foot(0).contact.x;
  run(1, (time) => {
    actor.object.position.x = x += time;
    actor.update(time);
  });
  assert.ok(Math.abs(actor.walker.foot(0).contact.x - before - 1) < 0.01);
  assert.equal(actor.walker.foot(0).surface, 1);
});

test("a mesh group's lift carries a walker, and keeps its meshes until they are removed", async () => {
  const lift = new Mesh(new BoxGeometry(20, 2, 20).translate(0, -1, 0)),
    at = { position: lift.position, rotation: lift.quaternion, scale: 1 };
  const mesh = await createGround(lift),
    ground = new MeshGroup();
  const still = ground.add(await createGround(lift.clone().translateY(-5))),
    id = ground.add(mesh, at);
  mesh.dispose();
  const actor = await Actor.create(await creature(), { ground });
  run(0.5, (time) => actor.update(time));
  const before = new Vector3().copy(actor.walker.foot(0).contact);
  run(1, (time) => {
    actor.object.position.copy(lift.position.addScalar(time));
    ground.move(id, at);
    actor.update(time);
  });
  assert.ok(before.add(lift.position).distanceTo(actor.walker.foot(0).contact) < 0.01);
  assert.equal(actor.walker.foot(0).surface, id);
  assert.throws(() => ground.move(still, at), /static/);
  assert.throws(() => ground.add(mesh, { ...at, scale: 0 }), /scale above zero/);
  ground.remove(id);
  assert.throws(() => ground.remove(id), /no mesh/);
  assert.throws(() => ground.add(mesh), /disposed/);
});

test("a closed path is walked round and round, and a world pose holds the travel", async () => {
  const actor = await Actor.create(await creature());
  const corners = [new Vector3(3, 0, 0), new Vector3(0, 0, 3), new Vector3(-3, 0, 0), new Vector3(0, 0, -3)];
  assert.throws(() => actor.walkAlong([corners[0]], { closed: true }), /two points/);
  actor.walkAlong(corners, { jump: true, closed: true });
  let last = 0,
    turned = 0;
  run(60, (time) => {
    actor.update(time);
    const angle = Math.atan2(actor.object.position.z, actor.object.position.x);
    turned += Math.asin(Math.sin(angle - last));
    last = angle;
  });
  assert.ok(actor.onRoute && turned > 4 * Math.PI, `${turned}`);
  const top = actor.joints.findIndex((joint) => joint.parent === actor.object);
  const recorded = new Vector3().fromArray(actor.character.worldPose(), 10 * top);
  assert.ok(worldOf(actor.joints[top]).distanceTo(recorded) < 1e-4);
});

test("after a mixer, each frame starts from the animation and not from the last result", async () => {
  const gltf = await creature();
  const turn = (joint) => ({ type: "offset", name: joint, joint, space: "joint", angles: [0, 10, 0] });
  const actor = await Actor.create(gltf, { rig: oneSet(turn("head"), turn("tail_1")) });
  const half = Math.PI / 12,
    held = [0, Math.sin(half), 0, Math.cos(half)];
  const mixer = new AnimationMixer(gltf.scene);
  mixer
    .clipAction(
      new AnimationClip("look", 9, [new QuaternionKeyframeTrack("head.quaternion", [0, 0.5], [0, 0, 0, 1, ...held])]),
    )
    .play();
  run(1, (time) => {
    mixer.update(time);
    actor.update(time);
  });
  const degrees = (joint) => Math.round((actor.joint(joint).rotation.y * 180) / Math.PI);
  assert.deepEqual([degrees("head"), degrees("tail_1")], [40, 10]);
  actor.showInput();
  assert.deepEqual([degrees("head"), degrees("tail_1")], [30, 0]);
});

test("clones move together exactly as they do alone", async () => {
  const alone = await Actor.create(clone((await creature()).scene));
  alone.set("speed", 2);
  const crowd = Array.from({ length: 5 }, () => alone.clone());
  for (const actor of [alone, ...crowd]) actor.walkTo(new Vector3(3, 0, 3));
  run(1, (time) => {
    alone.update(time);
    Actor.updateAll(crowd, time);
  });
  assert.ok(alone.object.position.length() > 0.3);
  assert.deepEqual(poseOf(crowd[2]), poseOf(alone));
});

test("a change of rig keeps the walk going, and one that is refused changes nothing", async () => {
  const actor = await Actor.create(await creature());
  actor.walkAlong([new Vector3(5, 0, 0), new Vector3(5, 0, 3)], { jump: true });
  actor.set("walker.left_1.step_height", 0.3);
  run(1, (time) => actor.update(time));
  actor.set("tail.rate", 120);
  const saved = actor.saveRig();
  assert.match(saved, /"rate": 120/);
  assert.match(saved, /"left_1": {\s*"step_height": 0.3/);
  assert.throws(() => actor.set("walker.body", "bdy"), /body/);
  assert.throws(() => actor.loadRig("{", "cut.json"), /cut\.json/);
  assert.equal(actor.saveRig(), saved);
  run(6, (time) => actor.update(time));
  assert.ok(!actor.onRoute && new Vector3(5, 0, 3).distanceTo(actor.walker.body().ground) < 0.1);
});

test("an edit outranks an earlier set", async () => {
  const actor = await Actor.create(await creature());
  for (const key of ["stride", "left_1.step_height", "stance_width"]) actor.set(`walker.${key}`, 0.7);
  actor.edit((builder) => builder.set("stride", 1.2).set("left_1.step_height", null));
  actor.set("walker.step_height", 0.2);
  const values = ["stride", "left_1.step_height", "stance_width"].map((key) => actor.character.get(`walker.${key}`));
  assert.deepEqual(values, [1.2, 0.2, 0.7]);
});

for (const file of [
  "characters/kaykit_knight.glb",
  "characters/mannequiny.glb",
  "creatures/m2m_horse.glb",
  "creatures/quaternius_wolf.glb",
  "vrm/godette.vrm",
  "vrm/cool_loops.vrm",
])
  test(`${file} gets the rig that the command gives it`, NEEDS_ASSETS, async () => {
    const actor = await Actor.create(await loadGltf(join(ASSETS, file)));
    const rounded = (text) =>
      JSON.parse(text, (_, value) => (typeof value === "number" ? Number(value.toPrecision(3)) : value));
    // The command also writes out the soles, for hosts that give Sinew no skin.
    const expected = rounded(sinew("rig", join(ASSETS, file)));
    delete expected.soles;
    assert.deepEqual(rounded(actor.saveRig()), expected);
  });

test("a BatchedMesh's instances are ground, each where it is, but for one that is deleted", async () => {
  const batch = new BatchedMesh(8, 100, 200).translateY(10);
  const shapes = [new BoxGeometry(1, 2, 1), new BoxGeometry(1, 6, 1)].map((shape) => batch.addGeometry(shape));
  for (const x of [0, 1, 2, 3])
    batch.setMatrixAt(batch.addInstance(shapes[x % 2]), new Matrix4().setPosition(5 * x + 5, 0, 0));
  batch.deleteInstance(1);
  const ground = await createGround(batch),
    hit = new Hit();
  const heightAt = (x) =>
    ground.cast({ origin: new Vector3(x, 20, 0), direction: new Vector3(0, -1, 0), length: 30 }, hit)
      ? Math.round(20 - hit.distance)
      : null;
  assert.deepEqual([0, 5, 10, 15, 20].map(heightAt), [null, 11, null, 11, 13]);
});

test("the next actor has the same rest pose, whether the last is disposed before or after", async () => {
  const gltf = await creature();
  let actor = await Actor.create(gltf);
  const { rest } = actor.rig.skeleton;
  for (const late of [false, true]) {
    actor.walkTo(new Vector3(0, 0, 100));
    run(1, (time) => actor.update(time));
    const last = actor;
    if (!late) last.dispose();
    actor = await Actor.create(gltf);
    last.dispose();
    assert.deepEqual(actor.rig.skeleton.rest, rest);
  }
});

test("a frame makes no garbage", () => {
  const flags = [
    "--expose-gc",
    "--min-semi-space-size=128",
    "--max-semi-space-size=128",
    "--no-concurrent-recompilation",
  ];
  const bytes = Number(execFileSync(process.execPath, [...flags, join(ROOT, "web/tests/garbage.js")]));
  // The smallest object is 12 bytes; taking the measure itself costs a little.
  assert.ok(bytes < 4, `${bytes} bytes a frame`);
});
