// Export cycles, in the playground.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { loadGltf, ROOT } from "./support.js";
import { visit } from "./visitor.js";

const KINDS = ["idle", "walk", "run", "back", "left", "right", "turn_left", "turn_right"];
const { page, run, show, saved, text, type } = await visit();

/** For each clip of the exported file, how far each joint moves from its first frame to this share of it. */
async function exported() {
  const path = await saved("#export-cycles"),
    { scene, animations } = await loadGltf(path);
  assert.deepEqual(
    animations.map(({ name }) => name),
    KINDS.map((kind) => `sinew_${kind}`),
  );
  const joints = scene.getObjectsByProperty("isBone", true),
    mixer = new AnimationMixer(scene);
  function places(clip, share) {
    Object.assign(mixer.stopAllAction().clipAction(clip), { loop: LoopOnce, clampWhenFinished: true }).play();
    mixer.setTime(share * clip.duration);
    return joints.map((joint) => joint.getWorldPosition(new Vector3()));
  }
  function moves(kind, share = 1) {
    const clip = animations[KINDS.indexOf(kind)],
      start = places(clip, 0);
    return places(clip, share).map((place, joint) => place.sub(start[joint]));
  }
  return { path, moves, walkTime: animations[1].duration };
}

test("the loops have the tuning of the scene, and root motion", async () => {
  await run(1);
  await type("speed", "0.75");
  const { path, moves, walkTime } = await exported();
  for (const move of moves("walk")) assert.ok(move.distanceTo(new Vector3(0, 0, 0.75 * walkTime)) < 2e-3);
  assert.ok(moves("left").every(({ x }) => x > 0.1));
  assert.match(await text("#message"), /8 loops that have root motion[^]*walk 0\.750/);
  const model = await saved("#save-model"),
    validator = join(ROOT, "tests/support/gltf_validator.mjs");
  const [before, after] = JSON.parse(execFileSync(process.execPath, [validator, model, path]));
  assert.deepEqual(after, before);
});

test("in place, each ends as it began", async () => {
  await page.getByLabel("In place").check();
  const { moves } = await exported();
  for (const kind of KINDS) assert.ok(moves(kind).every((move) => move.length() < 1e-4));
  assert.ok(moves("run", 0.5).some((move) => move.length() > 0.1));
});

test("it is offered only with a walker, and says why a gait cannot loop", async () => {
  await page.getByLabel("gait", { exact: true }).selectOption("reactive");
  await page.locator("#export-cycles").click();
  await page.locator("#message.error").waitFor();
  assert.match(await text("#message"), /not reactive/);
  await show("arms");
  assert.ok(await page.locator("#export-cycles").isHidden());
});
