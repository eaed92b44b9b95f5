// The character can be seen: on a phone, and among walls.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ASSETS, NEEDS_ASSETS } from "./support.js";
import { visit } from "./visitor.js";

const { page, run, load, choose, field } = await visit();

/** Runs in the page: the joints and handles that are off the canvas or under something else. */
function hidden() {
  const { exhibit, player } = globalThis.playground,
    { canvas, camera } = player.stage;
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const shows = (x, y) => Boolean(document.elementFromPoint(x, y)?.closest("#scene"));
  const joints = exhibit.actor.joints.filter((joint) => {
    const { x, y } = joint.getWorldPosition(joint.position.clone()).project(camera);
    return joint.isBone && !shows(left + ((1 + x) * width) / 2, top + ((1 - y) * height) / 2);
  });
  const handles = [...document.querySelectorAll(".handle:not([hidden])")].filter((handle) => {
    const { x, y } = handle.getBoundingClientRect();
    return !shows(x + 12, y + 12);
  });
  return [...joints.map(({ name }) => name), ...handles.map(({ textContent }) => textContent)];
}

test("among walls, the camera has a clear line to a biped, and sees its head", NEEDS_ASSETS, async () => {
  await choose("#open-model", join(ASSETS, "vrm/cool_loops.vrm"));
  await choose("#open-ground", join(ASSETS, "levels/zdm2.glb"));
  // Indoors: on the lowest floor that is under where it starts.
  const indoors = await page.evaluate(() => {
    const { exhibit } = globalThis.playground,
      at = exhibit.actor.object.position.clone(),
      hit = { distance: 0, normal: {} };
    const cast = (origin, y) => exhibit.actor.ground.cast({ origin, direction: { x: 0, y, z: 0 }, length: 100 }, hit);
    for (let i = 0; i < 400; i++) {
      const origin = at
        .clone()
        .set(at.x + (i % 20) * 2 - 20, at.y - 20 + (i % 7) * 3, at.z + Math.floor(i / 20) * 2 - 20);
      if (
        !cast(origin, 1) ||
        hit.distance < 2 ||
        hit.distance > 4 ||
        !cast(origin, -1) ||
        hit.normal.y < 0.9 ||
        hit.distance > 2
      )
        continue;
      exhibit.standAt(origin.setY(origin.y - hit.distance));
      exhibit.walkTour([origin.clone().setX(origin.x + 30), origin]);
      return true;
    }
    return false;
  });
  assert.ok(indoors);
  for (let turn = 0; turn < 30; turn++) {
    await page.evaluate(() => globalThis.playground.player.stage.view.orbit(0.6, 1));
    await run(0.3);
    const seen = await page.evaluate(() => {
      const { exhibit, player } = globalThis.playground,
        { camera, target } = player.stage.view;
      const way = camera.position.clone().sub(target),
        ray = { origin: target, length: way.length(), direction: way.normalize() };
      const head = exhibit.actor.joint("head").getWorldPosition(way.clone()).project(camera);
      return {
        walled: exhibit.actor.ground.cast(ray, { normal: {} }),
        head: Math.max(Math.abs(head.x), Math.abs(head.y)),
      };
    });
    assert.ok(!seen.walled && seen.head < 0.95, `turn ${turn}: ${JSON.stringify(seen)}`);
  }
});

for (const [width, height] of [
  [844, 390],
  [390, 664],
])
  test(`at ${width} by ${height}, every scene is in the menu, and nothing covers its character or handles`, async () => {
    await page.setViewportSize({ width, height });
    const scenes = await page.locator("#scene-menu option").evaluateAll((all) => all.map(({ value }) => value));
    assert.ok(scenes.length >= 9);
    for (const scene of scenes.filter((id) => id !== "yours")) {
      await load(() => field("Scene").selectOption(scene));
      await run(scene === "crowd" ? 0.05 : 1);
      assert.deepEqual(await page.evaluate(hidden), [], scene);
    }
    const outside = await page
      .locator("header button, header select, footer button")
      .evaluateAll((all) => all.filter((each) => each.getBoundingClientRect().right > innerWidth).length);
    assert.equal(outside, 0);
  });
