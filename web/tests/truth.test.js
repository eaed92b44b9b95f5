// What the playground says is so, and its controls do what they say.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ASSETS, MODELS, NEEDS_ASSETS } from "./support.js";
import { distance, visit } from "./visitor.js";

const { page, run, show, choose, button, field, type, press, drag, grab, drop, text, saved, savedRig, place, reload } =
  await visit();
const toggle = (name) => page.getByRole("switch", { name, exact: true });

test("the green arm keeps its socket and its plate when its base is dragged", async () => {
  await show("arms");
  await drag("helper_base", -40, 10);
  await run(0.1);
  const plate = await place("helper_plate");
  assert.ok(plate.x < 0.9 && Math.abs(plate.y) < 1e-4);
  assert.ok(distance(plate, await place("helper_turntable")) < 0.101);
  assert.ok(distance(await place("helper_tip"), await place("socket")) < 0.002);
  assert.equal(await text("#readout"), "On target");
  await toggle("Arms").uncheck();
  await run(0.25);
  assert.match(await text("#readout"), /^Off target/);
  await run(0.5);
  assert.equal(await text("#readout"), "Switched off");
});

test("a preset changes a spring, and none brings the scene's values back", async () => {
  await show("wind");
  await field("preset").selectOption("ears");
  assert.notEqual(await field("elasticity").inputValue(), "40");
  await button("Reset to none").click();
  assert.equal(await field("elasticity").inputValue(), "40");
});

test("a doubtful number is refused, and the error goes once it is corrected", async () => {
  for (const [name, typed, message, kept] of [
    ["wind x", "--3", /not a number/, "-1.8"],
    ["elasticity", "1,000", /1000 or 1\.000/, "40"],
    ["elasticity", "0x10", /not a number/, "40"],
  ]) {
    await type(name, typed);
    assert.match(await text("#message"), message);
    assert.equal(await field(name).inputValue(), kept);
  }
  await type("elasticity", "12,5");
  assert.equal(await field("elasticity").inputValue(), "12.5");
  assert.ok(await page.locator("#message").isHidden());
});

test("a setting's meaning is shown on the page", async () => {
  await button("Explain preset").first().click();
  assert.ok(await page.getByText("Defaults that suit a kind of part.").first().isVisible());
});

test("a walker that is off has no speed", async () => {
  await show("walk");
  await run(1);
  await toggle("Walk").uncheck();
  await run(0.2);
  assert.equal(await text("#readout"), "8 legs · walker off");
  await press("Reset scene");
});

test("after a click on a control, Space pauses and the arrows steer; after Tab they are the control's", async () => {
  await button("Record").click();
  await run(0.2);
  await page.keyboard.press("Space");
  assert.deepEqual([await text("#pause"), (await text("#record")).slice(0, 6)], ["Play", "Export"]);
  await page.keyboard.press("Space");
  await saved("#record");
  await page.locator("label", { hasText: /^gait$/ }).click();
  await field("gait").focus();
  await page.keyboard.down("ArrowDown");
  await run(0.1);
  await page.keyboard.up("ArrowDown");
  assert.equal(await field("gait").inputValue(), "auto");
  assert.ok(await page.evaluate(() => globalThis.playground.exhibit.steered));
  await button("Explain gait").press("Tab");
  await page.keyboard.press("ArrowDown");
  assert.notEqual(await field("gait").inputValue(), "auto");
});

test("a spider that may no longer climb comes down from the ceiling", async () => {
  await show("wall");
  const body = () => page.evaluate(() => globalThis.playground.exhibit.actor.walker.body());
  const upright = ({ rotation: { x, z } }) => 1 - 2 * (x * x + z * z);
  for (let i = 0; i < 60 && upright(await body()) > -0.9; i++) await run(0.25);
  assert.ok(upright(await body()) < -0.9);
  await field("climb").selectOption("off");
  await run(1);
  const after = await body();
  assert.ok(
    upright(after) > 0.9 && after.position.y > 0.1 && after.position.y < 1 && after.position.x > 0,
    JSON.stringify(after),
  );
  assert.match(await text("#message"), /cannot climb/);
});

test("the script leaves a handle that is held", async () => {
  await show("sets");
  await run(1);
  await grab("aim");
  await run(7);
  assert.ok(await button("Move aim").isVisible());
  assert.ok(await toggle("Aim").isChecked());
  await page.mouse.up();
});

test("the figure squats to a box, lifts it and carries it, and follows it when it is dragged", async () => {
  await show("pick-up");
  await run(1.45);
  assert.ok((await place("left_hand")).y < 0.35 && (await place("hips")).y < 0.7);
  await run(5);
  const hand = await place("left_hand");
  assert.ok(hand.y > 0.9 && (await place("hips")).z > 0.8);
  await drag("box", 0, 60);
  await run(0.3);
  assert.ok((await place("left_hand")).y < hand.y - 0.2);
});

test("a rig that supplies legs changes the caption, and the model walks", async () => {
  await show("walk");
  const rig = await savedRig();
  await choose("#open-model", join(MODELS, "creature.glb"));
  await drop({ "still.json": '{"version": 1}' });
  assert.match(await text("#blurb"), /cannot walk/);
  await drop({ "legs.json": JSON.stringify(rig) });
  await run(1.5);
  assert.match(await text("#blurb"), /8 legs/);
  assert.match(await text("#readout"), /^8 legs · [\d.]+ leg/);
});

test("a small ground leaves the model its size, and says so", NEEDS_ASSETS, async () => {
  await choose("#open-ground", join(ASSETS, "levels/quaternius_stairs.glb"));
  await run(1);
  assert.equal(await page.evaluate(() => globalThis.playground.exhibit.actor.object.scale.y), 1);
  assert.match(await text("#message"), /floor round it/);
  assert.match(await text("#readout"), /^8 legs · [\d.]+ leg/);
});

test("with reduced motion it starts paused, and handles and sets still move it", async () => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await show("pole");
  await reload();
  assert.equal(await text("#pause"), "Play");
  const ankle = await place("ankle");
  await drag("foot", 0, -40);
  assert.ok((await place("ankle")).y > ankle.y + 0.1);
  await show("sets");
  await press("Reset scene");
  const head = await place("head");
  await drag("aim", -60, 120);
  const aimed = await place("head");
  assert.ok(distance(aimed, head) > 0.02);
  await toggle("Aim").uncheck();
  assert.ok(distance(await place("head"), aimed) > 0.02);
  await show("walk");
  assert.doesNotMatch(await text("#readout"), /lengths/);
});
