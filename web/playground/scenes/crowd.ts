import { Actor, Character, createGround, update } from "sinew-web/three";
import { Color, Quaternion, type SkinnedMesh, Vector3 } from "three";
import { Exhibit } from "../exhibit.js";
import { generated } from "../files/load.js";
import { beetle } from "../models/bugs.js";
import { AMBER, CORAL, MINT, TEAL } from "../models/puppet.js";
import { duneHeight, dunes } from "../models/terrain.js";
import { Swarm } from "./swarm.js";

const COUNT = 1000,
  INNER_RING = 4,
  RING_GAP = 1.9,
  SPACING = 2.3;
/** How far along its ring a beetle's goal lies. */
const LEAD = 2.5;
const RIG = { version: 1, sets: [{ name: "Walk", processors: [{ type: "walker", speed: 1.1, climb: "off" }] }] };

interface Place {
  ring: number;
  radius: number;
  angle: number;
  way: number;
}

/** Rings that go round by turns one way and the other. */
function places(): Place[] {
  const all: Place[] = [];
  for (let ring = 0; all.length < COUNT; ring++) {
    const radius = INNER_RING + RING_GAP * ring,
      count = Math.floor((2 * Math.PI * radius) / SPACING);
    for (let i = 0; i < count; i++)
      all.push({ ring, radius, angle: (2 * Math.PI * i) / count + ring, way: ring % 2 ? 1 : -1 });
  }
  return all.slice(0, COUNT);
}

function onRing({ radius }: Place, angle: number, result: Vector3): Vector3 {
  const x = radius * Math.sin(angle),
    z = radius * Math.cos(angle);
  return result.set(x, duneHeight(x, z), z);
}

/** The actor is the one that the panel shows and the user steers. The others are bare characters. */
class Crowd extends Exhibit {
  readonly #places = places();
  readonly #root = { position: new Vector3(), rotation: { x: 0, y: 0, z: 0, w: 1 }, scale: 1 };
  #others: Character[] = [];
  #swarm: Swarm | undefined;
  #milliseconds = 0;
  /** A slow machine slows the crowd down, where catching up would slow it further. */
  override readonly mostSteps = 1;

  populate(actor: Actor): void {
    const roots = this.#places.map((place) => ({
      position: onRing(place, place.angle, new Vector3()),
      rotation: new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), place.angle + (place.way * Math.PI) / 2),
      scale: 1,
    }));
    const shells = [TEAL, CORAL, AMBER, 0x3d6fb6, MINT],
      tints = this.#places.slice(1).map(({ ring }) => new Color(shells[ring % shells.length]));
    this.#swarm = new Swarm(actor.object.getObjectByName("skin") as SkinnedMesh, actor.joints, tints);
    this.group.add(this.#swarm);
    actor.object.position.copy(roots[0].position);
    actor.teleport();
    this.#others = roots.slice(1).map((root) => {
      const character = new Character(actor.rig);
      character.teleport(root);
      return character;
    });
  }

  /** The others take the actor's rig, settings and switches. */
  override changed(): void {
    super.changed();
    const { actor } = this;
    if (!actor) return;
    const { rig, character: leader } = actor,
      old = this.#others;
    if (rig !== old[0].rig) {
      this.#others = old.map((character) => new Character(rig, character));
      for (const character of old) character.dispose();
    }
    for (const key of rig.names("setting")) {
      const value = rig.setting(key).live ? leader.get(key) : undefined;
      if (value !== undefined && String(value) !== String(this.#others[0].get(key)))
        for (const character of this.#others) character.set(key, value);
    }
    for (const set of rig.names("set")) {
      const { enabled } = leader.status(set);
      if (enabled !== this.#others[0].status(set).enabled)
        for (const character of this.#others) character[enabled ? "enable" : "disable"](set);
    }
  }

  #steer(character: Character, target: string, place: Place): void {
    const { x, z } = character.root(this.#root).position;
    character.setTarget(
      target,
      onRing(place, Math.atan2(x, z) + (place.way * LEAD) / place.radius, this.#root.position),
    );
  }

  override step(deltaTime: number): void {
    const { actor } = this,
      target = actor?.walker?.target;
    if (!actor) return;
    if (actor.rig !== this.#others[0].rig) this.changed();
    if (target) this.#others.forEach((character, i) => this.#steer(character, target, this.#places[i + 1]));
    if (target && !this.steered) this.#steer(actor.character, target, this.#places[0]);
    const start = performance.now();
    super.step(deltaTime);
    update(this.#others, deltaTime, actor.ground);
    this.#milliseconds += (performance.now() - start - this.#milliseconds) * (this.#milliseconds ? 0.1 : 1);
    this.#swarm?.update(this.#others);
  }

  override readout(paused: boolean): string {
    const state = !this.walker ? "walker off" : paused ? "paused" : `${this.#milliseconds.toFixed(1)} ms a frame`;
    return `${COUNT.toLocaleString("en")} walkers · ${state}`;
  }

  override dispose(): void {
    for (const character of this.#others) character.dispose();
    super.dispose();
  }
}

export async function crowd(): Promise<Exhibit> {
  const asset = await generated("beetle.glb", beetle()),
    terrain = dunes();
  const actor = await Actor.create(asset.gltf, { rig: RIG, ground: await createGround(terrain) });
  const caption = {
    title: "A thousand walkers",
    blurb:
      "Six thousand feet find the ground in every frame, on one thread. The time shown is Sinew’s update, rays included.",
    hint: "Settings change them all. You steer the white one.",
  };
  const exhibit = new Crowd(caption, asset, actor);
  exhibit.group.add(terrain);
  exhibit.scenery = { builtIn: "dunes" };
  exhibit.populate(actor);
  exhibit.eye.set(17, 11, 19);
  return exhibit;
}
