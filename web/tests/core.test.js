import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as sinew from "sinew-web";
import { BUILD, ROOT } from "./support.js";

const { Builder, Character, CharacterEvent, Clip, Hit, HostGround, MeshGround, Rig, Skeleton, update } = sinew;

assert.throws(() => new Builder(), /await init\(\) first/);
await sinew.init();

const near = (value, expected, tolerance = 1e-4) =>
  assert.ok(Math.abs(value - expected) <= tolerance, `${value} is not ${expected}`);
const at = (x, y, z) => ({ x, y, z });
const joint = (x, y, z) => [x, y, z, 0, 0, 0, 1, 1, 1, 1];
const leg = () =>
  new Skeleton({
    parents: [-1, 0, 1],
    names: ["hip", "knee", "ankle"],
    rest: [joint(0, 1, 0), joint(0, -0.5, 0), joint(0, -0.5, 0)].flat(),
  });
const LIMB = { type: "two_bone", root: "hip", tip: "ankle", target: "foot", pole: "pole" };
const rigOf = (set) =>
  new Rig(new Builder().read({ version: 1, sets: [{ name: "Leg", processors: [LIMB], ...set }] }), leg());
const origin = (character, id) => character.matrices.subarray(12 * id + 9, 12 * id + 12);

function bentLeg(set) {
  const character = new Character(rigOf(set));
  character.setTarget("foot", at(0, 0.2, 0));
  character.setTarget("pole", at(0, 0.5, 1));
  return character;
}

test("the package has the core's version", () => {
  assert.equal(JSON.parse(readFileSync(join(ROOT, "web/package.json"))).version, sinew.version());
});

test("the module is no larger than the docs say", () => {
  const limit = Number(/under (\d+) KB gzipped/.exec(readFileSync(join(ROOT, "docs/web.md"), "utf8"))[1]);
  const { length } = gzipSync(readFileSync(join(ROOT, "web/dist/sinew.wasm")), { level: 9 });
  assert.ok(length < 1000 * limit, `it is ${length} bytes`);
});

test("WebAssembly gives the native determinism hash", () => {
  const print = (program, ...words) => execFileSync(program, words, { encoding: "utf8" });
  const hash = print(
    process.execPath,
    "--no-warnings",
    join(ROOT, "web/tests/run-wasi.js"),
    join(ROOT, "build-web/print-hash.wasm"),
  );
  assert.match(hash, /^[0-9a-f]{16}\n$/);
  assert.equal(hash, print(join(BUILD, "tests/print-hash")));
});

test("a limb reaches its target, and reports a miss", () => {
  const character = bentLeg();
  update([character], 1 / 60);
  [0, 0.6, 0.3].forEach((value, i) => near(origin(character, 1)[i], value));
  assert.ok(sinew.drawLines(character) > 2);
  character.setTarget("foot", at(0, -0.5, 0), undefined, "Leg");
  update([character], 1 / 60);
  near(character.outcome("two_bone").miss, 0.5);
});

test("sets fade, follow their gates and send events", () => {
  const character = bentLeg({
    active: false,
    enable_time: 1,
    gates: [{ type: "list", name: "state", include: ["swim"] }],
  });
  character.enable("Leg");
  update([character], 0.25);
  assert.deepEqual({ ...character.status("Leg") }, { enabled: true, fade: 0.25, finalWeight: 0, gate: 0 });
  character.setParameter("state", "swim");
  update([character], 0.25);
  near(character.status("Leg").finalWeight, 0.5);
  const event = new CharacterEvent(),
    types = [];
  while (character.poll(event)) types.push(event.type);
  assert.deepEqual(types, ["enabled", "weight_changed"]);
});

test("settings come back as they were given", () => {
  const character = bentLeg();
  for (const [key, value] of [
    ["soften", 0.1],
    ["pole_angle", "rest"],
    ["pole_angle", -35],
    ["two_bone.active", false],
  ]) {
    character.set(key, value);
    assert.equal(character.get(key), value);
  }
});

test("bad input is an error that says what to do", () => {
  const character = bentLeg();
  assert.throws(() => character.set("sofen", 1), { name: "SinewError", message: /soften/ });
  assert.throws(() => character.set("pole_angle", "resting"), /its words are bend, rest/);
  assert.throws(() => character.setTarget("foot", at(NaN, 0, 0)), sinew.SinewError);
  assert.throws(() => new Builder().read('{"version": 1,\n"sets": [{"nmae": 1}]}', "my.json"), /my\.json, line 2/);
  assert.throws(() => new Skeleton({ parents: [-1], rest: [0] }), /rest has 1 values, and should have 10/);
  const broken = new Builder().read({ version: 1, sets: [{ name: "A", processors: [{ ...LIMB, tip: "ankel" }] }] });
  assert.match(broken.verify(leg()).find(({ verdict }) => verdict === "broken").message, /ankle/);
});

test("a clip is the incoming pose, and a snapshot rolls back", () => {
  const character = bentLeg({ enable_time: 1, active: false });
  character.clip = new Clip(character.rig.skeleton, [
    { joint: 0, path: "translation", times: [0, 1], values: [0, 1, 0, 2, 1, 0] },
  ]);
  character.clipTime = 0.25;
  const snapshot = character.save();
  character.enable("Leg");
  update([character], 0.5);
  near(origin(character, 0)[0], 0.5);
  character.restore(snapshot);
  assert.equal(character.status("Leg").fade, 0);
  assert.throws(() => character.restore(snapshot.subarray(4)), sinew.SinewError);
});

test("things may be disposed in any order, and views survive the memory's growth", () => {
  const character = bentLeg();
  const before = character.input;
  character.rig.skeleton.dispose();
  character.rig.dispose();
  new MeshGround({ vertices: new Float32Array(9 * 200_000).map((_, i) => Math.sin(i)) }).dispose();
  assert.equal(before.length, 0);
  update([character], 1 / 60);
  near(origin(character, 2)[1], 0.2);
  character.dispose();
  character.dispose();
  assert.throws(() => update([character], 1 / 60), /has been disposed/);
});

test("a host's ground is asked, and its exceptions come out", () => {
  const ray = { origin: at(0, 3, 0), direction: at(0, -1, 0), length: 5, filter: 7 },
    hit = new Hit();
  const ground = new HostGround({
    cast({ origin: from, filter }, result) {
      if (filter !== 7) throw new Error("the host's own");
      Object.assign(result, { distance: from.y - 1, surface: 4 }).normal.y = 1;
      return true;
    },
  });
  assert.ok(ground.cast(ray, hit));
  assert.deepEqual({ ...hit }, { distance: 2, normal: at(0, 1, 0), surface: 4 });
  assert.throws(() => ground.cast({ ...ray, filter: 0 }, hit), /the host's own/);
});
