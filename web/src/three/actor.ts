import type { AnimationClip, Object3D } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import {
  type Builder,
  Character,
  type Clip,
  type Ground,
  init,
  type Rig,
  type RigSource,
  type Rotation,
  Route,
  type SettingValue,
  SinewError,
  update,
  type Vector,
  Walker,
} from "../index.js";
import { bindClips } from "./clips.js";
import { compile, createClip, finishRig, giveStyles, noWalker, type Styles, withBuilder } from "./compile.js";
import { createSkeleton, descendants, type Model, type ModelSource, nodesOf, openModel } from "./model.js";
import { readPose, writePose } from "./pose.js";
import { RootLink } from "./root.js";
import { aimEyes, handBack, takeOver } from "./vrm.js";

export interface ActorOptions {
  /** When absent, it is what `sinew rig` would write. */
  rig?: RigSource;
  /** Stands for the rig in errors. */
  rigName?: string;
  /** The clips that the walker moves in the style of, in place of any that the rig lists. */
  styles?: Styles;
  /** What styles are chosen from. When absent, the source's own `animations`. */
  clips?: readonly AnimationClip[];
  /** When absent, a floor through the model's root. */
  ground?: Ground;
  /** In model space; worked out when absent. */
  forward?: Vector;
  /** In model space; +Y when absent. */
  up?: Vector;
}

/** The characters of the last `updateAll`, kept so that the next makes no array. */
const batch: Character[] = [];

/** Each model's actors. There are two while React's StrictMode has made the next and not yet disposed of the last. */
const living = new WeakMap<Object3D, Set<Actor>>();

/** A three.js model that Sinew moves. Update it after its mixer, and after three-vrm. */
export class Actor {
  ground: Ground | undefined;
  readonly #model: Model;
  readonly #link: RootLink;
  /** The keys that `set` has changed since the rig was compiled. */
  readonly #changed = new Set<string>();
  #character: Character;
  #walker: Walker | undefined;
  #route: Route | undefined;
  /** For `update`, which would otherwise make them in each frame. */
  readonly #alone: readonly Actor[] = [this];
  readonly #characters: Character[];

  private constructor(model: Model, rig: Rig, ground: Ground | undefined) {
    this.ground = ground;
    this.#model = model;
    this.#link = new RootLink(model.root);
    this.#character = new Character(rig);
    this.#characters = [this.#character];
    this.#findWalker();
    this.teleport();
    living.set(model.root, (living.get(model.root) ?? new Set<Actor>()).add(this));
    if (model.vrm) takeOver(model.vrm);
  }

  /** Rigs a model in the pose that it has now, so call it before any mixer plays. */
  static async create(source: ModelSource, options: ActorOptions = {}): Promise<Actor> {
    const [nodes] = await Promise.all([nodesOf(source), init()]);
    for (const earlier of living.get(nodes.root) ?? []) earlier.showInput();
    const model = openModel(source, nodes, options.clips);
    const skeleton = createSkeleton(model, options.forward ?? model.forward, options.up);
    let rig: Rig | undefined;
    try {
      rig = compile(skeleton, model, options.rig, options.rigName, options.styles);
      return new Actor(model, rig, options.ground);
    } finally {
      // The character keeps both alive.
      rig?.dispose();
      skeleton.dispose();
    }
  }

  /** The model's root. Move it to lead the character yourself; a walker with a goal moves it for you. */
  get object(): Object3D {
    return this.#model.root;
  }

  /** The object of each joint, by id. */
  get joints(): readonly Object3D[] {
    return this.#model.joints;
  }

  /** For targets, parameters, sets and events. A change of rig replaces it. */
  get character(): Character {
    return this.#character;
  }

  get rig(): Rig {
    return this.#character.rig;
  }

  get walker(): Walker | undefined {
    return this.#walker;
  }

  /** Whether it is still following the points of `walkAlong`. */
  get onRoute(): boolean {
    return this.#route !== undefined;
  }

  /** The rig's, and one for each style that has tracks which are left out. */
  get warnings(): string[] {
    const styles = this.#walker?.styles() ?? [];
    const partial = this.#model.clips.filter(
      ({ name, channels, strays }) =>
        strays.length > 0 && (channels.length === 0 || styles.some((style) => style.name === name)),
    );
    return [
      ...this.rig.warnings,
      ...partial.map(
        ({ name, strays }) =>
          `the clip "${name}" has tracks that are no joint's position, quaternion or scale, and are left out: ${strays.length}, such as ${strays[0]}`,
      ),
    ];
  }

  /** By "#12", a tag such as "left_hand", or the name in the file. */
  joint(name: string): Object3D {
    return this.joints[this.rig.find("joint", name)];
  }

  #findWalker(): void {
    this.#walker = this.rig.processors.some(({ type }) => type === "walker") ? new Walker(this.#character) : undefined;
    if (this.#walker && this.#walker.target === undefined) this.#dropRoute();
  }

  #needWalker(): Walker {
    if (this.#walker) return this.#walker;
    throw new SinewError(noWalker());
  }

  #needTarget(): string {
    const { target } = this.#needWalker();
    if (target === undefined) throw new SinewError("the walker follows a joint; give it a named target to steer it");
    return target;
  }

  #dropRoute(): void {
    this.#route?.dispose();
    this.#route = undefined;
  }

  /** Heads for a point in the world, and there faces as `rotation` does. Null stops it. */
  walkTo(point: Readonly<Vector> | null, rotation?: Readonly<Rotation>): void {
    const target = this.#needTarget();
    this.#dropRoute();
    this.#character.setTarget(target, point, rotation);
  }

  /**
   * Walks through points in the world, and with `closed` round and round them. With `jump` it starts standing on the
   * first, and each means the surface nearest to it.
   */
  walkAlong(points: readonly Readonly<Vector>[], { jump = false, closed = false } = {}): void {
    const walker = this.#needWalker();
    this.#needTarget();
    this.#dropRoute();
    const route = (this.#route = new Route(points, { closed }));
    if (!jump) return;
    try {
      this.#link.push(this.#character, false);
      walker.start(route, this.ground);
      this.#link.pull(this.#character);
    } catch (error) {
      this.#dropRoute();
      throw error;
    }
  }

  /** Takes the character to where `object` is now, with no steps and no swing. */
  teleport(): void {
    this.#link.push(this.#character, true);
  }

  /** Changes any setting. A structural one compiles the rig anew, and the character goes on where it was. */
  set(key: string, value: SettingValue): void {
    if (!this.rig.setting(key).live) {
      this.#editOne(key, value);
      return;
    }
    this.#character.set(key, value);
    this.#changed.add(key);
  }

  #editOne(key: string, value: SettingValue): void {
    this.edit((builder) => builder.set(key, value));
  }

  /** Changes the walker's styles as it goes. With none, `[]`, it uses the built-in gaits. */
  setStyles(styles: Styles): void {
    this.edit((builder) => giveStyles(builder, styles));
  }

  /** For `character.clip` and `walker.analyse`. Dispose of it when done. */
  createClip(clip: AnimationClip): Clip {
    return createClip(this.rig.skeleton, bindClips(this.#model, [clip])[0]);
  }

  /** The rig file with the changes that `set` has made. The command reads it. */
  saveRig(): string {
    return withBuilder((builder) => this.#fill(builder).write());
  }

  #fill(builder: Builder): Builder {
    builder.read(this.rig.text);
    for (const key of this.#changed) builder.set(this.#fullKey(key), this.#character.get(key) ?? null);
    return builder;
  }

  /** Changes the rig, such as by loading a library. If that fails, nothing has changed. */
  edit(change: (builder: Builder) => unknown): void {
    const rig = this.#edited(change);
    // A new character keeps what `set` changed in the old, unless the old one's rig says the same.
    if (this.#overrulesChanges(rig)) this.#adopt(this.#edited(), true);
    this.#adopt(rig, true);
  }

  #edited(change?: (builder: Builder) => unknown): Rig {
    return withBuilder((builder) => {
      this.#fill(builder);
      change?.(builder);
      return finishRig(builder, this.rig.skeleton, this.#model);
    });
  }

  #overrulesChanges(rig: Rig): boolean {
    if (this.#changed.size === 0) return false;
    const fresh = new Character(rig),
      keys = new Set(rig.names("setting"));
    const overrules = [...this.#changed]
      .map((key) => this.#fullKey(key))
      .some((key) => keys.has(key) && String(fresh.get(key)) !== String(this.#character.get(key)));
    fresh.dispose();
    return overrules;
  }

  #fullKey(key: string): string {
    return this.rig.name("setting", this.rig.find("setting", key));
  }

  /** Starts afresh, where it stands, with another rig file. */
  loadRig(source: RigSource, name?: string): void {
    this.#adopt(compile(this.rig.skeleton, this.#model, source, name), false);
  }

  #adopt(rig: Rig, carryState: boolean): void {
    const old = this.#character;
    try {
      this.#character = this.#characters[0] = new Character(rig, carryState ? old : undefined);
    } finally {
      rig.dispose();
    }
    this.#character.input.set(old.input);
    this.#character.pose.set(old.pose);
    this.#character.clip = old.clip;
    old.dispose();
    this.#changed.clear();
    this.#findWalker();
    if (!this.#walker) this.#dropRoute();
    if (!carryState) this.teleport();
  }

  /** Puts the incoming pose back on the joints, until the next update. */
  showInput(): void {
    const { input, pose } = this.#character;
    readPose(this.joints, pose, input);
    pose.set(input);
    writePose(this.joints, pose);
  }

  /** A copy of the model that shares the rig, and so runs in the same SIMD lanes. Add its `object` to your scene. */
  clone(): Actor {
    this.showInput();
    const root = clone(this.object),
      copies = descendants(root);
    const twins = new Map(descendants(this.object).map((object, index) => [object, copies[index]]));
    const joints = this.joints.map((joint) => twins.get(joint) ?? joint.clone(false));
    const twin = new Actor({ ...this.#model, root, joints, vrm: undefined }, this.rig, this.ground);
    for (const key of this.#changed) twin.set(key, this.#character.get(key) ?? 0);
    return twin;
  }

  update(deltaTime: number): void {
    Actor.#run(this.#alone, this.#characters, deltaTime);
  }

  /** Faster than updating each. They must share a ground; keep clones next to each other. */
  static updateAll(actors: readonly Actor[], deltaTime: number): void {
    if (batch.length !== actors.length) batch.length = actors.length;
    for (let i = 0; i < actors.length; i++) {
      if (actors[i].ground !== actors[0].ground)
        throw new SinewError("actors that are updated together must share a ground");
      batch[i] = actors[i].#character;
    }
    if (actors.length > 0) Actor.#run(actors, batch, deltaTime);
  }

  static #run(actors: readonly Actor[], characters: readonly Character[], deltaTime: number): void {
    for (let i = 0; i < actors.length; i++) actors[i].#takeIn();
    update(characters, deltaTime, actors[0].ground);
    for (let i = 0; i < actors.length; i++) actors[i].#giveOut();
  }

  #takeIn(): void {
    const character = this.#character;
    this.#link.push(character, false);
    readPose(this.joints, character.pose, character.input);
    if (this.#route && this.#walker?.follow(this.#route)) this.#dropRoute();
  }

  #giveOut(): void {
    writePose(this.joints, this.#character.pose);
    this.#link.pull(this.#character);
    if (this.#model.vrm) aimEyes(this.#model.vrm);
  }

  /** Frees its share of WebAssembly's memory. The model stays, in its incoming pose, and three-vrm gets its springs back. */
  dispose(): void {
    const actors = living.get(this.object);
    if (!actors?.delete(this)) return;
    this.showInput();
    this.#dropRoute();
    this.#character.dispose();
    if (this.#model.vrm && actors.size === 0) handBack(this.#model.vrm);
  }
}
