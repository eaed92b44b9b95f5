// The playground keeps what the user has done.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ASSETS, MODELS, NEEDS_ASSETS, sinew } from "./support.js";
import { distance, visit } from "./visitor.js";

const { page, run, load, show, choose, button, field, type, press, drag, drop, text, saved, savedRig, place, reload } =
  await visit();
const HORSE = join(ASSETS, "creatures/m2m_horse.glb");
const value = (name) => field(name).inputValue();
const walker = async () => (await savedRig()).sets[0].processors[0];

test("a dropped model walks in its own style, and a switch compares Sinew's", NEEDS_ASSETS, async () => {
  await choose("#open-model", HORSE);
  await run(3);
  assert.ok((await field("Weight of Walk").evaluate((bar) => bar.value)) > 0.5);
  assert.equal(await field("gait").count(), 0);
  assert.match(sinew("verify", HORSE, "--rig", await saved("#save-rig")), /Walk\.walker/);
  await field("Walk in its own style").uncheck();
  await run(1);
  assert.match(await text("#blurb"), /Sinew’s gaits/);
  assert.match(await text("#readout"), /^4 legs · [\d.]+ leg/);
  assert.deepEqual((await walker()).styles, []);
});

test("tuning and an opened rig outlast a ground, another scene, Back and a reload", NEEDS_ASSETS, async () => {
  const rig = await savedRig();
  rig.sets.push({ name: "Mine", processors: [] });
  await drop({ "mine.json": JSON.stringify(rig) });
  await field("gait").selectOption("trot");
  const expected = await savedRig();
  assert.equal(expected.sets[0].processors[0].gait, "trot");
  for (const leave of [
    () => choose("#open-ground", join(MODELS, "course.glb")),
    () => show("pole").then(() => load(() => page.goBack())),
    reload,
  ]) {
    await leave();
    assert.equal(await text("#title"), "m2m_horse.glb");
    assert.deepEqual(await savedRig(), expected);
  }
  assert.equal(await page.getByText("course.glb").count(), 1);
});

test("an animation or a half-written file is refused, and the model stays", NEEDS_ASSETS, async () => {
  const whole = readFileSync(join(MODELS, "creature.glb")),
    data = 28 + whole.readUInt32LE(12);
  const short = Buffer.from(whole.subarray(0, data + 1000));
  short.writeUInt32LE(short.length, 8);
  for (const [name, content, message] of [
    ["wave.vrma", readFileSync(join(ASSETS, "vrm/test.vrma")), /is an animation/],
    ["zeros.glb", Buffer.from(whole).fill(0, data), /half-written/],
    ["short.glb", short, /cut short/],
  ]) {
    await drop({ [name]: content });
    assert.match(await text("#message"), message);
    assert.equal(await text("#title"), "m2m_horse.glb");
  }
});

test("a file can be removed, and that undone", NEEDS_ASSETS, async () => {
  await press("Remove the ground");
  assert.equal(await page.getByText("course.glb").count(), 0);
  await press("Remove the model");
  assert.equal(await text("#title"), "Walk on anything");
  await press("Undo");
  assert.equal(await value("gait"), "trot");
});

test("a setting resets to the scene's own default, and changes are undone and redone", async () => {
  await show("wall");
  await type("speed", "2");
  await type("stride", "0.8");
  await button("Reset to 1.4").click();
  assert.deepEqual([await value("speed"), await value("stride")], ["1.4", "0.8"]);
  await button("Reset to 1").click();
  assert.deepEqual(await walker(), { type: "walker", climb: "on", speed: 1.4 });
  await press("Undo");
  await load(() => page.keyboard.press("Control+z"));
  assert.deepEqual([await value("speed"), await value("stride")], ["2", "0.8"]);
  await press("Redo");
  assert.equal(await value("speed"), "1.4");
  await press("Reset scene");
  assert.equal(await value("stride"), "1");
  await show("pole");
  await press("Undo");
  assert.equal(await value("stride"), "0.8");
});

test("a drag is kept, and is undone in one step", async () => {
  await show("arms");
  const before = await place("helper_plate");
  await drag("helper_base", -30, 10);
  await drag("tool", 0, 20);
  await run(0.1);
  const tool = await place("main_tip");
  await show("pole");
  await show("arms");
  assert.ok(distance(await place("main_tip"), tool) < 0.01);
  await drag("helper_base", -20, 0);
  await press("Undo");
  await press("Undo");
  assert.ok(distance(await place("helper_plate"), before) > 0.1);
  await press("Undo");
  assert.ok(distance(await place("helper_plate"), before) < 1e-4);
});

test("kept work that no longer fits is reported, and can be saved", async () => {
  await page.evaluate(() => localStorage.setItem("sinew-playground/arms", '{"rig": "{ cut"}'));
  await reload();
  assert.match(await text("#message"), /no longer fit/);
  assert.equal(readFileSync(await saved("#message button:has-text('Save them')"), "utf8"), "{ cut");
  assert.equal(await text("#readout"), "On target");
});
