// The built-in creature on its course, or the user's own model or ground.
import type { VRM } from "@pixiv/three-vrm";
import { Actor, Body, createGround, type Ground, Hit, type Vector } from "sinew-web/three";
import { Box3, Group, Vector3 } from "three";
import { type Caption, Exhibit, STEERING_HINT } from "../exhibit.js";
import { bakedClip } from "../files/glb.js";
import { about, type Asset, builtIn, fetchOwn, load, type Source } from "../files/load.js";
import type { Own } from "../files/open.js";
import { floor } from "../models/floor.js";
import { describeError } from "../ui/message.js";
import { Playback } from "./playback.js";
import { course } from "./scenery.js";

const CAPTION: Caption = {
  title: "Walk on anything",
  blurb:
    "There is no animation here: every step is planned and solved as you watch. Drop in your own GLB or VRM, and it walks too.",
  hint: STEERING_HINT,
};

const PATIENCE = 0.5; // seconds
const GOLDEN_ANGLE = 2.4;
/** In leg lengths across: a ground that gets a floor round it, and one that is probably in other units. */
const SMALL_GROUND = 10,
  TINY_GROUND = 1;
const SQUARE = [
  [0, 3],
  [3, 3],
  [3, 0],
  [0, 0],
];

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

class Walk extends Exhibit {
  readonly #body = new Body();
  #blockedTime = 0;
  #heading = 0;
  #furnishedToWalk = false;

  constructor(
    asset: Asset,
    override readonly actor: Actor,
    readonly own: Own,
  ) {
    super(CAPTION, asset, actor);
  }

  override describe(): Caption {
    const { walker } = this.actor,
      title = this.own.model?.name ?? CAPTION.title;
    if (!walker) {
      const why = this.tuning?.base === this.tuning?.own ? "Sinew found no legs" : "This rig has no walker";
      const blurb = `${why}, so it cannot walk. A rig file can list legs, from hip to foot.`;
      return { title, blurb, hint: "Drop a rig file here." };
    }
    if (!this.own.model) return CAPTION;
    const legs = `${this.tuning?.base === this.tuning?.own ? "Sinew found" : "The rig gives it"} ${walker.body().legCount} legs.`;
    const style =
      walker.styles().length > 0
        ? "It moves as its own clips do; switch that off to compare."
        : "It uses Sinew’s gaits.";
    return { title, blurb: `${legs} ${style} Tune it, then save the rig or record a clip.`, hint: STEERING_HINT };
  }

  override get outgrown(): boolean {
    return this.#furnishedToWalk !== (this.actor.walker !== undefined);
  }

  override async furnish(): Promise<void> {
    const { actor } = this;
    actor.update(0);
    const bounds = new Box3().setFromObject(actor.object, true),
      extent = bounds.getSize(new Vector3()),
      body = actor.walker?.body();
    this.#furnishedToWalk = body !== undefined;
    this.size = body?.legLength ?? (extent.length() || 1) / 3;
    this.radius = extent.length() / 2 / this.size;
    this.eye.setLength(Math.max((3 * Math.max(extent.x, extent.z)) / this.size, (3.2 * extent.y) / this.size, 5));
    if (body) this.lift = ((bounds.min.y + bounds.max.y) / 2 - body.position.y) / this.size;
    if (this.own.ground) await this.#addGround(this.own.ground);
    else if (body) await this.#addCourse();
    else this.group.add(floor(this.size).translateY(bounds.min.y));
    bounds.getCenter(this.centre).add(actor.object.position);
  }

  /** The course is scaled to the model, which keeps its own units. */
  async #addCourse(): Promise<void> {
    const scene = await course(),
      { actor, size } = this;
    const route = (await (await fetchOwn("route.json")).json()) as Vector[];
    scene.scale.setScalar(size);
    this.add(scene);
    this.scenery = { builtIn: "course", scale: size };
    actor.ground = await createGround(scene);
    const points = route.map((point) => new Vector3().copy(point).multiplyScalar(size));
    this.standAt(points[0], points[1]);
    this.walkTour([...points.slice(1), ...points.slice(0, -1).reverse()]);
  }

  /** Neither the model nor the ground is resized unasked, so a recording fits both files. */
  async #addGround(source: Source): Promise<void> {
    const { gltf, notes } = await load(source),
      { groundScale: scale = 1 } = this.own;
    const land = new Group().add(gltf.scene);
    gltf.scene.scale.setScalar(scale);
    this.add(land);
    this.notes.push(...notes);
    this.scenery = { file: source.name, scale };
    const bounds = new Box3().setFromObject(land),
      { x, z } = bounds.getSize(new Vector3()),
      across = Math.max(x, z) / this.size;
    const small = across < SMALL_GROUND,
      foot = bounds.getCenter(new Vector3()).setY(bounds.min.y);
    if (small) {
      land.add(
        floor(this.size)
          .translateX(foot.x)
          .translateY(foot.y - 0.002 * this.size)
          .translateZ(foot.z),
      );
      this.scenery.floorAt = foot.y;
      const cure = across < TINY_GROUND ? " If its units differ from the model’s, change the ground scale." : "";
      this.notes.push(
        `${source.name} is only ${across.toPrecision(2)} leg lengths across, so it has a floor round it.${cure}`,
      );
    }
    await about(source.name, async () => {
      const ground = (this.actor.ground = await createGround(land));
      const start = small ? foot.setZ(bounds.max.z + 2 * this.size) : findStart(ground, bounds);
      this.standAt(start);
      this.walkTour(SQUARE.map(([right, ahead]) => new Vector3(right, 0, ahead).multiplyScalar(this.size).add(start)));
    });
  }

  /** On a ground that it does not know, it wanders: a wall or a ledge sends it another way. */
  #turnFromObstacles(deltaTime: number): void {
    const { walker } = this;
    if (!walker?.target || this.steered) return;
    const { blocked, ground } = walker.body(this.#body);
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

export async function walk(own: Own): Promise<Exhibit> {
  const asset = await load(own.model ?? (await builtIn("creature.glb")));
  if (bakedClip(asset.file.json)) return new Playback(asset, own);
  const { gltf } = asset;
  let unstyled = `None of its clips is a walk or a run; “sinew inspect” says why.`;
  const styled = await (gltf.animations.length > 0 ? Actor.create(gltf, { styles: "auto" }) : undefined)?.catch(
    (error: unknown) => void (unstyled = `Its clips are not used: ${describeError(error)}`),
  );
  if (styled?.walker?.styles().length) return new Walk(asset, styled, own);
  styled?.dispose();
  const exhibit = new Walk(asset, await about(asset.name, () => Actor.create(gltf)), own);
  if (gltf.animations.length > 0 && exhibit.actor.walker) {
    exhibit.notes.push(unstyled);
    exhibit.offersStyles = false;
  }
  return exhibit;
}
