// The playground's figure that runs, jumps and can be shoved.
import assert from "node:assert/strict";
import { test } from "node:test";
import { distance, visit } from "./visitor.js";

const { page, run, show, button, type, press, text, place } = await visit();
const body = () => page.evaluate(() => globalThis.playground.exhibit.actor.walker.body());

/** Its body after each tenth of a second. */
async function watch(seconds) {
  const seen = [];
  while (seen.length < 10 * seconds) seen.push(await run(0.1).then(body));
  return seen;
}

test("it runs a lap, and leaps each of the four gaps", async () => {
  await show("jump");
  const lap = await watch(10.5);
  assert.equal(lap.filter(({ airborne }, i) => airborne && !lap[i - 1]?.airborne).length, 4);
  assert.ok(lap.every(({ ground }) => ground.y > 3));
  assert.ok(distance(lap.at(-1).ground, lap[0].ground) < 2);
});

test("with no leave to jump it stops at the edge", async () => {
  await show("pole");
  await show("jump");
  await type("max jump", "0");
  await run(4);
  assert.equal(await text("#readout"), "2 legs · blocked");
  await press("Reset scene");
});

test("the button and the key make it jump, also from a pause, but not again in the air", async () => {
  await type("speed", "0");
  await run(1);
  const { y } = await place("hips");
  await button("Pause").click();
  for (const jump of [() => button("Jump").click(), () => page.keyboard.press("j")]) {
    await jump();
    await run(0.4);
    assert.equal(await text("#readout"), "2 legs · in the air");
    assert.ok((await place("hips")).y > y + 0.5);
    await jump();
    await run(0.6);
    assert.equal((await body()).airborne, false);
    await run(1);
  }
});

test("a shove makes it step aside", async () => {
  const before = await place("left_foot");
  await button("Shove").click();
  await run(1.5);
  assert.ok(Math.abs((await place("left_foot")).x - before.x) > 0.2);
});

test("one that jumps off the platforms starts again", async () => {
  await type("speed", "3.2");
  await page.evaluate(() => {
    const { exhibit } = globalThis.playground;
    exhibit.steered = true;
    exhibit.actor.walkTo({ x: -20, y: 0, z: 0 });
    exhibit.actor.walker.setVelocity({ x: -8, y: 4, z: 0 });
  });
  const fall = await watch(2);
  assert.ok(fall.some(({ ground }) => ground.y < 2));
  assert.ok(fall.at(-1).ground.y > 3);
});
