// The files that people really drop on the playground.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ASSETS, MODELS, NEEDS_ASSETS } from "./support.js";
import { visit } from "./visitor.js";

const { page, problems, run, load, show, choose, button, type, press, drop, text, saved } = await visit();
const TOWN = join(ASSETS, "levels/truck_town");

/** The widths of the textures on show. */
const textures = () =>
  page.evaluate(() => {
    const widths = new Set();
    globalThis.playground.exhibit.group.traverse(
      ({ material }) => material?.map && widths.add(material.map.image.width),
    );
    return [...widths];
  });
/** The scale of each thing on show but the model. */
const scenery = () =>
  page.evaluate(() => {
    const { group, asset } = globalThis.playground.exhibit;
    return group.children.filter((child) => child !== asset.gltf.scene).map((child) => [child.type, child.scale.y]);
  });

async function record() {
  await button("Record").click();
  await run(0.5);
  return saved("#record");
}

test("a recording plays on the built-in ground that it was made on", async () => {
  const before = await scenery();
  await choose("#open-model", await record());
  assert.match(await text("#readout"), /^Baked/);
  assert.deepEqual(await scenery(), before);
  await press("Remove the model");
});

test("and on the user's ground, at the scale that it had", async () => {
  await choose("#open-ground", join(MODELS, "course.glb"));
  await load(() => type("ground scale", "2"));
  const recording = await record();
  await press("Remove the ground");
  await choose("#open-model", recording);
  assert.match(await text("#message"), /recorded on course\.glb/);
  await choose("#open-ground", join(MODELS, "course.glb"));
  assert.match(await text("#readout"), /^Baked/);
  assert.deepEqual(await scenery(), [["Group", 2]]);
  await press("Remove the model");
});

test("a dropped folder opens, with textures whose names are percent-encoded", NEEDS_ASSETS, async () => {
  const devtools = await page.context().newCDPSession(page),
    data = { items: [], files: [TOWN], dragOperationsMask: 1 };
  await load(async () => {
    for (const type of ["dragEnter", "dragOver", "drop"])
      await devtools.send("Input.dispatchDragEvent", { type, x: 500, y: 300, data });
  });
  assert.equal(await page.getByText("town_model.gltf").count(), 1);
  const widths = await textures();
  assert.ok(widths.length > 0 && !widths.includes(1), `${widths}`);
  assert.ok(await page.locator("#message").isHidden());
  await press("Remove the ground");
});

test("a missing texture keeps its name in a recording, and can be dropped later", NEEDS_ASSETS, async () => {
  const fox = join(ASSETS, "conformance/Fox/glTF");
  await choose("#open-model", [join(fox, "Fox.gltf"), join(fox, "Fox.bin")]);
  assert.match(await text("#message"), /without Texture\.png/);
  assert.match(readFileSync(await record(), "latin1"), /"uri":"Texture\.png"/);
  assert.deepEqual(await textures(), [1]);
  await drop({ "Texture.png": readFileSync(join(fox, "Texture.png")) });
  assert.ok((await textures())[0] > 1);
});

test("an avatar with no skin is the model", NEEDS_ASSETS, async () => {
  await drop({ "robot.vrm": readFileSync(join(ASSETS, "vrm/debug_robot.vrm")) });
  assert.equal(await text("#title"), "robot.vrm");
});

test("failures deep in a loader are put in words", async () => {
  await show("pole");
  const primitive = { attributes: { POSITION: 0 } },
    draco = { KHR_draco_mesh_compression: { bufferView: 0, attributes: { POSITION: 0 } } };
  const gltf = (more) =>
    JSON.stringify({
      asset: { version: "2.0" },
      scenes: [{ nodes: [0] }],
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [primitive] }],
      accessors: [{ componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 1] }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      buffers: [{ byteLength: 36, uri: `data:application/octet-stream;base64,${"A".repeat(48)}` }],
      ...more,
    });
  for (const more of [
    { buffers: [{ byteLength: 36, uri: "data:application/octet-stream;base64,%" }] },
    { extensionsUsed: Object.keys(draco), meshes: [{ primitives: [{ ...primitive, extensions: draco }] }] },
    { accessors: [] },
  ]) {
    await drop({ "bad.gltf": gltf(more) });
    assert.match(await text("#message"), /^bad\.gltf: .*export it again/);
    assert.doesNotMatch(await text("#message"), /object Object|Failed to fetch|undefined/);
  }
  await page.route("**/creature.glb", (route) => route.abort());
  await show("walk");
  assert.match(await text("#message"), /creature\.glb could not be loaded/);
  // The browser and the decoder log these themselves.
  const others = problems.splice(0).filter((line) => !/Failed to load resource|DRACOLoader/.test(line));
  assert.deepEqual(others, []);
});
