// sinew-lite.wasm, which has IK and springs alone.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { Builder, describeSettings, init, Walker } from "sinew-web";
import { Actor } from "sinew-web/three";
import { ASSETS, loadGltf, MODELS, NEEDS_ASSETS, ROOT } from "./support.js";

const LITE = new URL(import.meta.resolve("sinew-web/sinew-lite.wasm"));
await init(LITE);

const page = readFileSync(join(ROOT, "docs/web.md"), "utf8");
const kept = describeSettings().flatMap(({ name, processor }) => (processor ? [name] : []));
const creature = () => loadGltf(join(MODELS, "creature.glb"));

test("it is no larger than the docs say", () => {
  const limit = Number(/`sinew-lite.wasm` is at most (\d+) KB gzipped/.exec(page)[1]);
  const { length } = gzipSync(readFileSync(LITE), { level: 9 });
  assert.ok(length <= 1000 * limit, `it is ${length} bytes`);
});

test("it has the processors that the docs list", () => {
  const listed = /Its processors are (.*?)\./s.exec(page)[1].match(/(?<=`)\w+(?=`)/g);
  assert.deepEqual(listed.toSorted(), kept.toSorted());
});

test("it gives the same bits as the full module", NEEDS_ASSETS, () => {
  const [lite, full] = ["sinew-lite.wasm", "sinew.wasm"].map((name) =>
    JSON.parse(execFileSync(process.execPath, [join(ROOT, "web/tests/lite-pose.js"), name], { stdio: "pipe" })),
  );
  for (const type of ["two_bone", "chain", "look_at", "spring"]) assert.ok(lite.types.includes(type), type);
  assert.deepEqual(lite, full);
});

test("a rig with any other processor is refused by name and line, and a misspelling is still one", () => {
  const all = readFileSync(join(ROOT, "src/processors/list.h"), "utf8").match(/(?<=^PROCESSOR\()\w+/gm);
  const lacking = all.filter((type) => !kept.includes(type));
  assert.ok(lacking.includes("walker"));
  const read = (type) =>
    new Builder().read(`{"version": 1, "sets": [{"name": "A",\n"processors": [{"type": "${type}"}]}]}`, "my.json");
  for (const type of lacking) {
    const message = new RegExp(`^my.json, line 2: sinew-lite.wasm has no "${type}" processor; load sinew.wasm`);
    assert.throws(() => read(type), { name: "SinewError", message });
  }
  assert.throws(() => read("sprign"), /unknown processor type "sprign".*spring/);
});

test("a model with legs gets no walker, and asking for one names the cause", async () => {
  const actor = await Actor.create(await creature()),
    cause = /sinew-lite.wasm has no "?walker/;
  actor.update(1 / 60);
  assert.equal(actor.walker, undefined);
  assert.throws(() => actor.walkTo({ x: 0, y: 0, z: 1 }), cause);
  assert.throws(() => actor.edit((builder) => builder.add("Walk", "walker")), cause);
  assert.throws(() => new Walker(actor.character), /no walker/);
  await assert.rejects(Actor.create(await creature(), { styles: "auto" }), cause);
});

test("an avatar with no rig gets its springs", NEEDS_ASSETS, async () => {
  const { rig } = await Actor.create(await loadGltf(join(ASSETS, "vrm/godette.vrm")));
  assert.ok(rig.processors.some(({ type }) => type === "spring"));
});
