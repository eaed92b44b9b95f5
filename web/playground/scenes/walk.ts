// The built-in creature on its course, or the user's own model or ground.
import type { VRM } from "@pixiv/three-vrm";
import { Actor, Body, createGround, type Ground, Hit, type Vector } from "sinew-web/three";
import { AnimationMixer, Box3, type Object3D, SkinnedMesh, Vector3 } from "three";
import { type Caption, Exhibit, STEERING_HINT } from "../exhibit.js";
import { about, type Asset, builtIn, fetchOwn, load, type Source } from "../files/load.js";
import { floor } from "../models/floor.js";

const CAPTION: Caption = {
  title: "Walk on anything",
  blurb:
    "There is no animation here: every step is planned and solved as you watch. Drop in your own GLB or VRM, and it walks too.",
  hint: STEERING_HINT,
};

const extentOf = (object: Object3D): number => new Box3().setFromObject(object).getSize(new Vector3()).length() || 1;

const PATIENCE = 0.5; // seconds
const GOLDEN_ANGLE = 2.4;

class Walk extends Exhibit {
  readonly #body = new Body();
  #blockedTime = 0;
  #heading = 0;

  /** On a ground that it does not know, it wanders: a wall or a ledge sends it another way. */
  #turnFromObstacles(deltaTime: number): void {
    const { actor } = this;
    if (!actor?.walker?.target || this.steered) return;
    const { blocked, ground } = actor.walker.body(this.#body);
    this.#blockedTime = blocked ? this.#blockedTime + deltaTime : 0;
    if (this.#blockedTime < PATIENCE) return;
    this.#blockedTime = 0;
    this.#heading += GOLDEN_ANGLE;
    const here = new Vector3().copy(ground);
    this.walkTour([new Vector3().setFromCylindricalCoords(5 * this.size, this.#heading, 0).add(here), here]);
  }

  override step(deltaTime: number): void {
    (this.asset.gltf.userData.vrm as VRM | undefined)?.update(deltaTime);
    super.step(deltaTime);
    this.#turnFromObstacles(deltaTime);
  }
}

/** Plays the animation that the command or the recorder baked. */
class Playback extends Exhibit {
  readonly #mixer = new AnimationMixer(this.asset.gltf.scene);
  readonly #duration: number;
  readonly #joints: Object3D[] = [];

  constructor(asset: Asset) {
    super(
      {
        title: asset.name,
        blurb: "This file has a baked animation called “sinew”, which plays in a loop.",
        hint: "Drag to look round.",
      },
      asset,
      undefined,
    );
    const { scene, animations } = asset.gltf;
    const clip = animations.filter(({ name }) => name === "sinew")[0];
    this.#mixer.clipAction(clip).play();
    this.#mixer.update(0);
    this.#duration = clip.duration;
    scene.traverse((object) => {
      if (object instanceof SkinnedMesh) this.#joints.push(...object.skeleton.bones);
    });
    if (this.#joints.length === 0)
      this.#joints.push(...scene.children.filter(({ userData }) => !userData.sinew_ground));
    const bounds = this.#bounds();
    this.size = bounds.getSize(new Vector3()).length() / 3 || extentOf(scene) / 3;
    if (!scene.children.some(({ userData }) => userData.sinew_ground))
      this.group.add(floor(this.size).translateY(Math.min(bounds.min.y, 0)));
  }

  #bounds(): Box3 {
    return new Box3().setFromPoints(this.#joints.map((joint) => joint.getWorldPosition(new Vector3())));
  }

  override step(deltaTime: number): void {
    this.#mixer.update(deltaTime);
  }

  override focus(result: Vector3): Vector3 {
    return this.#bounds().getCenter(result);
  }

  override readout(): string {
    return `Baked · ${(this.#mixer.time % (this.#duration || 1)).toFixed(1)} of ${this.#duration.toFixed(1)} s`;
  }
}

/** Some level ground, as near to the middle as there is any. */
function findStart(ground: Ground, bounds: Box3): Vector3 {
  const centre = bounds.getCenter(new Vector3()),
    extent = bounds.getSize(new Vector3()),
    hit = new Hit();
  const margin = 0.01 * extent.length(),
    direction = new Vector3(0, -1, 0),
    tries = 2000;
  for (let i = 0; i < tries; i++) {
    const out = 0.7 * Math.sqrt(i / tries),
      angle = GOLDEN_ANGLE * i;
    const origin = new Vector3(
      centre.x + extent.x * out * Math.cos(angle),
      bounds.max.y + margin,
      centre.z + extent.z * out * Math.sin(angle),
    );
    if (ground.cast({ origin, direction, length: extent.y + 2 * margin }, hit) && hit.normal.y > 0.8)
      return origin.addScaledVector(direction, hit.distance);
  }
  throw new Error("it has no level place to stand on; +Y must be its up");
}

/** The course is scaled to the model, which keeps its own units. */
async function addCourse(exhibit: Exhibit, actor: Actor): Promise<void> {
  const { scene } = (await load(await builtIn("course.glb"))).gltf;
  const route = (await (await fetchOwn("route.json")).json()) as Vector[];
  const scale = exhibit.size;
  scene.scale.setScalar(scale);
  exhibit.add(scene);
  actor.ground = await createGround(scene);
  const points = route.map((point) => new Vector3().copy(point).multiplyScalar(scale));
  actor.walkAlong(points.slice(0, 2), { jump: true });
  exhibit.walkTour([...points.slice(1), ...points.slice(0, -1).reverse()]);
}

async function addGround(exhibit: Exhibit, actor: Actor, source: Source, fitModel: boolean): Promise<void> {
  const { scene } = (await load(source)).gltf;
  exhibit.add(scene);
  exhibit.dodgesWalls = true;
  await about(source.name, async () => {
    actor.ground = await createGround(scene);
    const bounds = new Box3().setFromObject(scene),
      legsAcross = extentOf(scene) / exhibit.size;
    // Files differ in their units. A model that would dwarf the ground, or be lost on it, is resized.
    const scale = legsAcross < 10 ? legsAcross / 20 : legsAcross > 2000 && fitModel ? legsAcross / 200 : 1;
    actor.object.scale.setScalar(scale);
    exhibit.size *= scale;
    const start = findStart(actor.ground, bounds);
    actor.object.position.copy(start);
    actor.teleport();
    if (!actor.walker) return;
    actor.walkAlong([start], { jump: true });
    const square = [
      [0, 3],
      [3, 3],
      [3, 0],
      [0, 0],
    ];
    exhibit.walkTour(square.map(([x, z]) => new Vector3(x, 0, z).multiplyScalar(exhibit.size).add(start)));
  });
}

async function furnish(exhibit: Exhibit, actor: Actor, ground: Source | undefined, ownModel: boolean): Promise<void> {
  actor.update(0);
  const bounds = new Box3().setFromObject(actor.object),
    { x, y, z } = bounds.getSize(new Vector3());
  const body = actor.walker?.body();
  exhibit.size = body?.legLength ?? extentOf(actor.object) / 3;
  exhibit.eye.setLength(Math.max((3 * Math.max(x, z)) / exhibit.size, (3.2 * y) / exhibit.size, 5));
  if (body) exhibit.lift = ((bounds.min.y + bounds.max.y) / 2 - body.position.y) / exhibit.size;
  if (ground) await addGround(exhibit, actor, ground, !ownModel);
  else if (actor.walker) await addCourse(exhibit, actor);
  else exhibit.group.add(floor(exhibit.size).translateY(new Box3().setFromObject(actor.object).min.y));
  new Box3().setFromObject(actor.object).getCenter(exhibit.centre);
}

export async function walk(model?: Source, ground?: Source): Promise<Exhibit> {
  const asset = await load(model ?? (await builtIn("creature.glb")));
  if (asset.gltf.animations.some(({ name }) => name === "sinew")) return new Playback(asset);
  const actor = await about(asset.name, () => Actor.create(asset.gltf));
  const found = actor.walker
    ? {
        blurb: `Sinew found ${actor.walker.body().legCount} legs and rigged it. Tune it on the right, then save the rig or record a clip.`,
        hint: STEERING_HINT,
      }
    : {
        blurb: "Sinew found no legs, so it cannot walk. A rig file can list them, from hip to foot.",
        hint: "Drop a rig file here.",
      };
  const exhibit = new Walk(model ? { title: model.name, ...found } : CAPTION, asset, actor);
  try {
    await furnish(exhibit, actor, ground, model !== undefined);
  } catch (error) {
    exhibit.dispose();
    throw error;
  }
  return exhibit;
}
