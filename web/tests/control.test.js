// A walker that is driven by a velocity, jumps, and is shoved.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Actor, CharacterEvent, createGround } from "sinew-web/three";
import { BoxGeometry, Group, Mesh, Quaternion, Vector3 } from "three";
import { example, loadGltf, MODELS, run } from "./support.js";

const slab = (z) => new Mesh(new BoxGeometry(20, 2, 20).translate(0, -1, z));

async function standing(land = slab(0)) {
  const actor = await Actor.create(await loadGltf(join(MODELS, "creature.glb")), { ground: await createGround(land) });
  run(0.5, (time) => actor.update(time));
  return actor;
}

/** The take-offs and landings of some seconds. */
function flights(actor, seconds) {
  const event = new CharacterEvent(),
    found = [];
  run(seconds, (time) => {
    actor.update(time);
    while (actor.character.poll(event))
      if (["takeoff", "landing"].includes(event.type))
        found.push({ ...structuredClone(event), airborne: actor.walker.body().airborne });
  });
  return found;
}

test("a velocity steers a walker, whose root motion adds up to its travel", async () => {
  const actor = await standing(),
    travel = new Vector3(),
    turn = new Quaternion();
  actor.set("walker.control", "velocity");
  actor.set("walker.velocity", [1.5, 0, 0]);
  run(4, (time) => {
    actor.update(time);
    const { rootMotion, rootTurn } = actor.walker.body();
    travel.add(rootMotion);
    turn.premultiply(new Quaternion(rootTurn.x, rootTurn.y, rootTurn.z, rootTurn.w));
  });
  assert.ok(Math.abs(actor.walker.body().velocity.x - 1.5) < 0.1);
  assert.ok(travel.x > 3 && travel.distanceTo(actor.object.position) < 0.01, `${travel.toArray()}`);
  assert.ok(turn.angleTo(new Quaternion()) > 1 && turn.angleTo(actor.object.quaternion) < 0.01);
});

test("a rising velocity is a jump, with an event at each end", async () => {
  const actor = await standing();
  actor.set("walker.control", "velocity");
  assert.throws(() => actor.walker.setVelocity({ x: 0, y: NaN, z: 0 }), /not finite/);
  actor.walker.setVelocity({ x: 0, y: 4, z: 0 });
  const [takeoff] = flights(actor, 0.3);
  assert.deepEqual([takeoff.type, takeoff.airborne], ["takeoff", true]);
  assert.ok(Math.abs(takeoff.speed - 4) < 0.01 && actor.object.position.y > 0.4);
  const [landing, ...more] = flights(actor, 2);
  assert.deepEqual([landing.type, landing.airborne, more], ["landing", false, []]);
  assert.ok(Math.abs(landing.speed - 4) < 0.5 && Math.abs(landing.point.y) < 0.01, JSON.stringify(landing));
});

test("a gap stops a walker until max_jump lets it leap", async () => {
  const actor = await standing(new Group().add(slab(-6), slab(16)));
  actor.set("walker.speed", 3);
  actor.set("walker.climb", "off");
  actor.walkTo({ x: 0, y: 0, z: 12 });
  assert.deepEqual(flights(actor, 5), []);
  assert.ok(actor.walker.body().blocked);
  actor.object.position.set(0, 0, 0);
  actor.teleport();
  actor.set("walker.max_jump", 3);
  const [takeoff, landing] = flights(actor, 8);
  assert.ok(takeoff.point.z < 4 && landing.point.z > 6);
  assert.ok(Math.abs(actor.object.position.z - 12) < 0.1);
});

test("a hit shoves a walker, unless stagger is 0", async () => {
  for (const stagger of [0.5, 0]) {
    const actor = await standing();
    actor.set("walker.control", "velocity");
    actor.set("walker.stagger", stagger);
    actor.character.hit("head", { x: 4, y: 0, z: 0 });
    run(2, (time) => actor.update(time));
    const { x } = actor.object.position;
    assert.ok(stagger > 0 ? x > 0.2 : Math.abs(x) < 1e-3, `${x}`);
  }
});

test("the example in the docs runs, jumps and lands", async () => {
  const actor = await standing();
  new Function("actor", example("Run, jump and shove"))(actor);
  const types = flights(actor, 2).map(({ type }) => type);
  assert.deepEqual(types, ["takeoff", "landing"]);
  assert.ok(actor.object.position.z > 3);
});
