// Prints the bytes that a frame allocates, once the engine has compiled it. three.test.js gives Node its flags.
import { join } from "node:path";
import { Actor, Body, CharacterEvent, createGround, Foot, SetStatus } from "sinew-web/three";
import { Scene, Vector3 } from "three";
import { loadGltf, MODELS } from "./support.js";

const ground = await createGround((await loadGltf(join(MODELS, "course.glb"))).scene);
const steered = await Actor.create(await loadGltf(join(MODELS, "creature.glb")), { ground });
const crowd = [steered.clone(), steered.clone()];
new Scene().add(steered.object);
const goals = [new Vector3(1, 0, 5), new Vector3(0, 0, 0)];
const body = new Body(),
  foot = new Foot(),
  styles = [],
  status = new SetStatus(),
  event = new CharacterEvent();

function frame(number) {
  const goal = goals[(number >> 8) & 1];
  steered.walkTo(goal);
  steered.set("stride", 1.1);
  steered.update(1 / 60);
  crowd[0].walkTo(goal);
  crowd[1].object.position.z = (number & 255) / 256;
  Actor.updateAll(crowd, 1 / 60);
  steered.walker.body(body);
  steered.walker.foot(0, foot);
  steered.walker.styles(styles);
  steered.character.status("Walk", status);
  while (steered.character.poll(event));
}

function bytesForEach(frames) {
  globalThis.gc();
  const before = process.memoryUsage().heapUsed;
  for (let number = 0; number < frames; number++) frame(number);
  return (process.memoryUsage().heapUsed - before) / frames;
}

// Until a function is compiled, the engine boxes its numbers, and one that runs once a frame takes many frames.
let least = Infinity;
for (let round = 0; round < 20 && least >= 1; round++) least = Math.min(least, bytesForEach(3072));
console.log(least);
