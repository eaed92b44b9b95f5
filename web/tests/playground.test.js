import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AnimationMixer, Vector3 } from "three";
import { ASSETS, loadGltf, MODELS, NEEDS_ASSETS, ROOT, sinew } from "./support.js";
import { visit } from "./visitor.js";

const { page, run, show, choose, folder, text, set, field, saved, drop, drag } = await visit();

/** How far a joint moves in a recording of `action`, in the exported file. */
async function movement(joint, action) {
  await page.locator("#record").click();
  await action();
  const path = await saved("#record"),
    { scene, animations } = await loadGltf(path);
  const mixer = new AnimationMixer(scene),
    clip = animations.at(-1);
  assert.equal(clip.name, "sinew");
  mixer.clipAction(clip).play();
  const at = (time) => {
    mixer.setTime(time);
    return scene.getObjectByName(joint).getWorldPosition(new Vector3());
  };
  return { path, move: at(clip.duration - 1e-3).sub(at(0)) };
}

test("it opens on the built-in creature, walking", async () => {
  await run(1.5);
  assert.match(await text("#readout"), /^8 legs · (0\.[5-9]|1\.)/);
});

for (const scene of ["wall", "jump", "arms", "pole", "wind", "sets", "pick-up", "crowd"])
  test(`the scene "${scene}" runs and draws, and the command accepts its rig`, async () => {
    await show(scene);
    assert.equal(await page.locator("nav [aria-current=page]").getAttribute("href"), `#${scene}`);
    for (const layer of await page.locator('#layers [aria-pressed="false"]').elementHandles())
      await layer.dispatchEvent("click");
    await run(0.3, { draw: true });
    assert.ok(await page.locator("#message").isHidden());
    assert.match(await text("#readout"), scene === "crowd" ? /^1,000 walkers · [\d.]+ ms/ : /legs|On target/);
    sinew("verify", await saved("#save-model"), "--rig", await saved("#save-rig"));
  });

test(
  "a sample model is steered, has a target dragged and a setting changed, and its rig is saved",
  NEEDS_ASSETS,
  async () => {
    const model = join(ASSETS, "characters/mannequiny.glb");
    await choose("#open-model", model);
    assert.match(await text("#blurb"), /found 2 legs/);
    await field("Walk in its own style").uncheck();
    const clicked = await movement("pelvis", async () => {
      await page.locator("#canvas").click({ position: { x: 620, y: 400 } });
      await run(6);
    });
    // The camera looks along -X and -Z, so +X and -Z are to its right.
    assert.ok(clicked.move.x - clicked.move.z > 1, `it moved by ${clicked.move.toArray()}`);
    assert.match(await text("#readout"), /standing/);
    const keyed = await movement("pelvis", async () => {
      await page.keyboard.down("ArrowLeft");
      await run(2.5);
      await page.keyboard.up("ArrowLeft");
      await run(3);
    });
    assert.ok(keyed.move.z - keyed.move.x > 1, `it moved by ${keyed.move.toArray()}`);

    await page.getByRole("button", { name: "Add the humanoid sets" }).click();
    await set("Carry").getByRole("switch", { name: "Carry" }).check();
    await run(1);
    assert.equal(await set("Carry").locator("output").textContent(), "1.00");
    const dragged = await movement("handl", async () => {
      await drag("box", 0, -30);
      await run(0.2);
    });
    assert.ok(dragged.move.y > 0.08, `the hand rose by ${dragged.move.y}`);

    const stride = set("Walk").getByLabel("stride", { exact: true });
    await stride.fill("1.25");
    await stride.press("Enter");
    const rig = await saved("#save-rig"),
      { sets } = JSON.parse(readFileSync(rig));
    assert.equal(sets[0].processors[0].stride, 1.25);
    assert.equal(sets.find(({ name }) => name === "Carry").active, true);
    assert.match(sinew("verify", model, "--rig", rig), /Walk\.walker/);

    const validator = join(ROOT, "tests/support/gltf_validator.mjs");
    const [before, recorded] = JSON.parse(execFileSync(process.execPath, [validator, model, clicked.path]));
    assert.deepEqual(recorded, before);
  },
);

test("handles move by the keyboard, and an offset is saved", async () => {
  await show("arms");
  await page.getByRole("button", { name: "Move helper_base" }).press("Shift+ArrowUp");
  const offset = JSON.parse(readFileSync(await saved("#save-rig"))).sets[0].processors[0];
  assert.ok(Math.abs(Math.hypot(...offset.position) - 0.12) < 0.01 && offset.position[2] < -0.1);
  await drag("tool", 330, -200);
  await run(0.1);
  assert.match(await text("#readout"), /^Out of reach/);
});

test("a dropped avatar walks on a dropped ground", NEEDS_ASSETS, async () => {
  await drop({
    "avatar.vrm": readFileSync(join(ASSETS, "vrm/cool_loops.vrm")),
    "land.glb": readFileSync(join(MODELS, "course.glb")),
  });
  await run(1.5, { draw: true });
  assert.equal(await text("#title"), "avatar.vrm");
  assert.match(await text("#readout"), /^2 legs · [\d.]+ leg lengths/);
});

test("a baked file plays", async () => {
  const baked = join(folder, "baked.glb");
  sinew("walk", "--with-ground", "--fps", "10", "-o", baked);
  await choose("#open-model", baked);
  await run(1);
  assert.match(await text("#readout"), /^Baked · 1\.\d of/);
});

test("a bad file gets a message, and the scene goes on", async () => {
  await show("pole");
  const gltf = (more) => JSON.stringify({ asset: { version: "2.0" }, scenes: [{ nodes: [0] }], nodes: [{}], ...more });
  for (const [name, content, message] of [
    ["notes.txt", "hello", /not a glTF file/],
    ["empty.glb", "", /is empty/],
    ["cut.glb", readFileSync(join(MODELS, "creature.glb")).subarray(0, 5000), /cut short/],
    ["apart.gltf", gltf({ buffers: [{ uri: "apart.bin", byteLength: 4 }] }), /needs "apart.bin"; drop both/],
    ["loop.gltf", gltf({ nodes: [{ children: [1] }, { children: [0] }] }), /loop/],
    ["bare.gltf", gltf(), /no triangles/],
    [
      "typo.json",
      '{"version": 1, "sets": [{"name": "A", "processors": [{"type": "offset", "joint": "kne"}]}]}',
      /knee/,
    ],
  ]) {
    await drop({ [name]: content });
    assert.ok((await text("#message")).startsWith(name), await text("#message"));
    assert.match(await text("#message"), message);
    assert.equal(await text("#readout"), "On target");
  }
});

test("names from files are shown as text", async () => {
  const name = "<b>bold</b>",
    processors = [{ type: "two_bone", name, root: "hip", tip: "ankle", target: name }];
  await show("pole");
  await drop({ "rig.json": JSON.stringify({ version: 1, sets: [{ name, processors }] }) });
  assert.equal(await page.getByText(name).count(), 3);
  await drop({ [name]: "?" });
  assert.ok((await text("#message")).startsWith(name));
  assert.equal(await page.locator("b").count(), 0);
});
