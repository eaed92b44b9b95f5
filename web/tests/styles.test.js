import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Actor } from "sinew-web/three";
import {
  AnimationClip,
  AnimationMixer,
  InterpolateDiscrete,
  InterpolateSmooth,
  Vector3,
  VectorKeyframeTrack,
} from "three";
import { ASSETS, loadGltf, MODELS, NEEDS_ASSETS, run, sinew, worldOf } from "./support.js";

const HORSE = join(ASSETS, "creatures/m2m_horse.glb"),
  KNIGHT = join(ASSETS, "characters/kaykit_knight.glb");
const FAR = new Vector3(0, 0, 1000);
const styleOf = (actor, name) => actor.walker.styles().find((style) => style.name === name);
const namesOf = (actor) => actor.walker.styles().map(({ name }) => name);
const walk = (actor, seconds) => run(seconds, (time) => actor.update(time));

test("auto finds the cycles that the command does, and speed chooses among them", NEEDS_ASSETS, async () => {
  const actor = await Actor.create(await loadGltf(HORSE), { styles: "auto" }),
    inspected = sinew("inspect", HORSE);
  assert.deepEqual(actor.warnings, []);
  actor.walkTo(FAR);
  for (const name of ["Walk", "Trot", "Run", "Idle"]) {
    const { speed } = styleOf(actor, name);
    const expected = name === "Idle" ? 0 : Number(new RegExp(` ${name} \\(.*speed ([\\d.]+)`).exec(inspected)[1]);
    assert.ok(Math.abs(speed - expected) < 0.02, `${name} goes at ${speed}`);
    actor.set("walker.speed", speed);
    walk(actor, 8);
    assert.ok(styleOf(actor, name).weight > 0.9, JSON.stringify(actor.walker.styles()));
  }
});

test("a listed group is switched by its parameter, also in a clone and after an edit", NEEDS_ASSETS, async () => {
  const { scene, animations } = await loadGltf(KNIGHT);
  const styles = ["Idle", "Walking_A", { clip: "Walking_C", group: "weary" }];
  const actor = (await Actor.create(scene, { styles, clips: animations })).clone();
  actor.set("walker.moves_root", true);
  const groups = actor.walker.styles().map(({ name, group }) => (group ? { clip: name, group } : name));
  assert.deepEqual(groups, styles);
  actor.walkTo(FAR);
  for (const [weary, name] of ["Walking_A", "Walking_C"].entries()) {
    actor.character.setParameter("weary", weary);
    walk(actor, 4);
    assert.ok(styleOf(actor, name).weight > 0.9);
  }
});

test(
  "styles come and go as it walks, are saved with the rig, and a refusal names the cycles",
  NEEDS_ASSETS,
  async () => {
    const actor = await Actor.create(await loadGltf(HORSE));
    actor.walkTo(FAR);
    for (const styles of [["Trot"], [], ["Walk"]]) {
      const { z } = actor.object.position;
      actor.setStyles(styles);
      walk(actor, 2);
      assert.deepEqual(namesOf(actor), styles);
      assert.ok(actor.object.position.z > z + 1);
    }
    assert.throws(() => actor.setStyles("Death"), /"Death" is no cycle: .*Trot/);
    assert.throws(() => actor.setStyles("Trott"), /did you mean "Trot"/);
    assert.deepEqual(namesOf(await Actor.create(await loadGltf(HORSE), { rig: actor.saveRig() })), ["Walk"]);
  },
);

test("a mixer's upper-body clip plays over a style, and hands the arm back", NEEDS_ASSETS, async () => {
  const gltf = await loadGltf(KNIGHT);
  const layered = await Actor.create(gltf, { styles: ["Idle", "Walking_A"] }),
    plain = layered.clone();
  const { tracks } = AnimationClip.findByName(gltf.animations, "Cheer");
  const arm = tracks.filter(({ name }) => /^(upperarm|lowerarm)r\.quaternion/.test(name));
  const mixer = new AnimationMixer(gltf.scene),
    cheer = mixer.clipAction(new AnimationClip("cheer", -1, arm));
  const gaps = (seconds) => {
    const most = { right_hand: 0, left_hand: 0, left_foot: 0 };
    run(seconds, (time) => {
      mixer.update(time);
      Actor.updateAll([layered, plain], time);
      for (const joint in most)
        most[joint] = Math.max(most[joint], worldOf(layered.joint(joint)).distanceTo(worldOf(plain.joint(joint))));
    });
    return most;
  };
  for (const actor of [layered, plain]) actor.walkTo(FAR);
  gaps(2);
  layered.showInput();
  cheer.fadeIn(0.3).play();
  const during = gaps(2);
  assert.ok(during.right_hand > 0.3 && during.left_hand < 0.01 && during.left_foot < 0.01, JSON.stringify(during));
  cheer.fadeOut(0.3);
  gaps(2);
  assert.ok(gaps(1).right_hand < 0.01);
});

test("a clip is analysed without being used", NEEDS_ASSETS, async () => {
  const gltf = await loadGltf(HORSE),
    actor = await Actor.create(gltf);
  const analyse = (name) => actor.walker.analyse(actor.createClip(AnimationClip.findByName(gltf.animations, name)));
  const { strides, duration, direction, liftTime, start } = analyse("Trot");
  assert.ok(strides === 1 && Math.abs(duration - 0.7) < 0.01 && Math.abs(direction) < 5);
  assert.ok(liftTime >= start && liftTime <= start + duration);
  assert.throws(() => analyse("Death"), /the clip is no cycle: it \w+/);
});

test("the stride's phase and a foot's swing run from 0 to 1", async () => {
  const actor = await Actor.create(await loadGltf(join(MODELS, "creature.glb")));
  const most = { phase: 0, swing: 0 };
  actor.walkTo(FAR);
  run(6, (time) => {
    actor.update(time);
    const { planted, swingPhase } = actor.walker.foot(0);
    if (planted) assert.equal(swingPhase, 0);
    most.swing = Math.max(most.swing, swingPhase);
    most.phase = Math.max(most.phase, actor.walker.body().phase);
  });
  for (const value of Object.values(most)) assert.ok(value > 0.8 && value <= 1, `${value}`);
});

test("each kind of track is sampled as a mixer samples it", NEEDS_ASSETS, async () => {
  const folder = join(ASSETS, "conformance/InterpolationTest/glTF");
  const gltf = await loadGltf(join(folder, "InterpolationTest.gltf"), (parser) => {
    parser.loadBuffer = async () => new Uint8Array(readFileSync(join(folder, "interpolation.bin"))).buffer;
    return { name: "a buffer from disk" };
  });
  const actor = await Actor.create(gltf),
    path = `${actor.joints[0].uuid}.position`;
  const made = [InterpolateSmooth, InterpolateDiscrete].map(
    (kind) =>
      new AnimationClip("", 2, [
        new VectorKeyframeTrack(path, [0, 0.5, 1, 2], [0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1], kind),
      ]),
  );
  for (const clip of [...gltf.animations, ...made]) {
    const mixer = new AnimationMixer(gltf.scene);
    actor.showInput();
    mixer.clipAction(clip).play();
    mixer.setTime(0.7);
    const pose = () =>
      actor.joints.flatMap(({ position, quaternion, scale }) => [...position, ...quaternion, ...scale]);
    const expected = pose();
    mixer.stopAllAction();
    Object.assign(actor.character, { clip: actor.createClip(clip), clipTime: 0.7 });
    actor.update(0);
    pose().forEach((value, i) => assert.ok(Math.abs(value - expected[i]) < 0.01, clip.name));
  }
});

test("clips that cannot be used are reported", async () => {
  const creature = () => loadGltf(join(MODELS, "creature.glb"));
  const clipFor = (joint, x) =>
    new AnimationClip("Theirs", 1, [new VectorKeyframeTrack(`${joint}.position`, [0, 1], [0, 0, 0, x, 0, 0])]);
  const { warnings } = await Actor.create(await creature(), { styles: "auto", clips: [clipFor("mixamorigHips", 1)] });
  assert.match(warnings.join("\n"), /built-in gaits[^]*"Theirs".*mixamorigHips\.position/);
  await assert.rejects(Actor.create(await creature(), { styles: "auto", clips: [clipFor("head", NaN)] }), /"Theirs"/);
  await assert.rejects(Actor.create(await creature(), { styles: "auto", rig: { version: 1 } }), /no walker/);
});
