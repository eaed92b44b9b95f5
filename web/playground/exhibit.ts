import { type Actor, Body, Hit, Outcome, type RigSource, type Walker } from "sinew-web/three";
import { Group, Mesh, type Object3D, Quaternion, SkinnedMesh, Texture, Vector3 } from "three";
import type { Scenery } from "./files/glb.js";
import type { Asset } from "./files/load.js";
import { describeMotion } from "./readout.js";
import { withoutEasing } from "./still.js";
import { findHandles, type Handle, TargetHandle } from "./targets.js";
import type { Layer } from "./ui/layers.js";
import { tell } from "./ui/message.js";
import { Tuning } from "./work/tuning.js";

/** What the user has done to a scene. */
export interface Work {
  rig: string;
  /** The rig that was opened in place of the scene's. */
  base?: string;
  switched: boolean;
  styleGroup: string;
  /** Those that were moved, in model space. */
  targets: [string, number[]][];
}

/** Makes a change that is kept and can be undone. `label` reads on from "Undo". */
export type Change = (label: string, action: (exhibit: Exhibit) => void) => void;

export interface Caption {
  title: string;
  blurb: string;
  hint: string;
}

/** Something that a scene does at the press of a button, or of the key with this `code`. */
export interface Action {
  label: string;
  code: string;
  act(): void;
}

export const STEERING_HINT = "Click the ground, or steer with the arrow keys.";
/** The cosine of the steepest ground that a walker stands on without climbing. */
const STEEPEST = 0.5;
const body = new Body(),
  outcome = new Outcome();

function release(object: Object3D): void {
  if (object instanceof SkinnedMesh) object.skeleton.dispose();
  if (!(object instanceof Mesh)) return;
  const { geometry, material } = object as Mesh;
  geometry.dispose();
  for (const each of [material].flat()) {
    for (const value of Object.values(each)) if (value instanceof Texture) value.dispose();
    each.dispose();
  }
}

/** One scene of the playground: a model, its rig and its surroundings. */
export class Exhibit {
  readonly group = new Group();
  /** A length typical of the model, such as a leg's. */
  size = 1;
  /** From the focus to the camera at first, in sizes. */
  readonly eye = new Vector3(5.4, 2.7, 5.2);
  /** Where the camera looks when there is no walker to follow. */
  readonly centre = new Vector3(0, 1, 0);
  /** How far above a walker's hips it looks, in sizes. */
  lift = 0;
  /** Round the focus, of all that the camera should show, in sizes. */
  radius = 1.2;
  /** What it stands on, for a recording to name. */
  scenery: Scenery | undefined;
  /** What the user should know of its files. */
  readonly notes: string[];
  readonly tuning: Tuning | undefined;
  /** Whether its clips may be styles, and the group of those that is switched on. */
  offersStyles: boolean;
  styleGroup = "";
  layers: Layer[] = [];
  readonly actions: readonly Action[] = [];
  /** Keys that the panel shows beside the main settings. */
  featured: string[] = [];
  /** Whether the panel starts with its processors closed, so that all the sets are in view. */
  folded = false;
  handles: Handle[] = [];
  /** What it walks, over and over, until it is steered. */
  tour: Vector3[] = [];
  /** Whether the user has taken over from the scene's script. */
  steered = false;
  switched = false;
  time = 0;
  #start: Vector3 | undefined;
  /** The places of restored targets, until there are handles for them. */
  #kept = new Map<string, number[]>();
  /** The most steps that one frame may take to keep up with the clock. */
  readonly mostSteps: number = 6;

  constructor(
    readonly caption: Caption,
    readonly asset: Asset,
    readonly actor: Actor | undefined,
  ) {
    this.group.add(asset.gltf.scene);
    this.notes = [...asset.notes];
    this.tuning = actor && new Tuning(actor);
    this.offersStyles = asset.gltf.animations.length > 0;
  }

  get stem(): string {
    return this.asset.name.replace(/\.[^.]*$/, "");
  }

  /** The walker, while it is switched on. */
  get walker(): Walker | undefined {
    const walker = this.actor?.walker;
    return walker && walker.character.outcome(walker.key, outcome).weight > 0 ? walker : undefined;
  }

  /** Whether the scene's script still switches the sets. */
  protected get scripted(): boolean {
    return !this.switched && !this.handles.some(({ touched }) => touched);
  }

  /** Whether its rig has changed so much that it needs other surroundings. */
  get outgrown(): boolean {
    return false;
  }

  describe(): Caption {
    return this.caption;
  }

  /** Adds the surroundings that depend on the rig, once the user's is in place. */
  furnish(): Promise<void> {
    return Promise.resolve();
  }

  add(object: Object3D): void {
    object.traverse((part) => (part.castShadow = part.receiveShadow = true));
    this.group.add(object);
  }

  /** Call it whenever the rig has been replaced. */
  findHandles(): void {
    if (this.actor) this.handles = findHandles(this.actor, this.size, this.handles);
    for (const [name, local] of this.#kept) {
      const handle = this.target(name);
      handle?.local.fromArray(local);
      if (handle) handle.touched = true;
    }
    this.#kept.clear();
  }

  target(name: string): TargetHandle | undefined {
    return this.handles.find(
      (handle): handle is TargetHandle => handle instanceof TargetHandle && handle.name === name,
    );
  }

  /** Puts a target somewhere in model space, unless the user has moved it. */
  protected lead(name: string, x: number, y: number, z: number): void {
    const handle = this.target(name);
    if (handle && !handle.touched) handle.local.set(x, y, z);
  }

  switchSet(set: string, on: boolean): void {
    this.switched = true;
    this.actor?.character[on ? "enable" : "disable"](set);
  }

  /** A library is added to the rig; any other file replaces it. */
  loadRig(source: RigSource, name: string, library: boolean): void {
    if (!this.tuning) throw new Error(`${name}: a baked file takes no rig; open the model that it was made from`);
    if (library) this.tuning.addLibrary(source, name);
    else this.tuning.open(source, name);
  }

  capture(): Work | undefined {
    const { tuning, switched, styleGroup } = this;
    if (!tuning) return undefined;
    const moved = this.handles.filter((handle) => handle instanceof TargetHandle).filter(({ touched }) => touched);
    const base = tuning.base === tuning.own ? undefined : tuning.base;
    return {
      rig: tuning.save(),
      base,
      switched,
      styleGroup,
      targets: moved.map(({ name, local }) => [name, [...local]]),
    };
  }

  /** With no work, it goes back to how the scene comes. */
  restore(work: Work | undefined): void {
    const { tuning } = this;
    if (!tuning) return;
    tuning.restore(work?.rig ?? tuning.own, work?.base ?? tuning.own);
    this.switched = work?.switched ?? false;
    this.styleGroup = work?.styleGroup ?? "";
    this.handles = [];
    this.#kept = new Map(work?.targets);
  }

  /** On the surface nearest to `point`, upright. */
  standAt(point: Vector3, facing?: Vector3): void {
    const { actor } = this;
    if (!actor) return;
    actor.object.position.copy(point);
    actor.object.quaternion.identity();
    actor.teleport();
    if (actor.walker?.target) actor.walkAlong(facing ? [point, facing] : [point], { jump: true });
    this.#start ??= point;
  }

  walkTour(points: Vector3[]): void {
    this.tour = points;
    if (this.actor?.walker?.target) this.actor.walkAlong(points, { closed: true });
  }

  /** A walker that may no longer climb cannot hold on to a wall or a ceiling. */
  #letGo(walker: Walker): void {
    const { position, rotation, legCount, legLength } = walker.body(body),
      climb = walker.character.get(`${walker.key}.climb`);
    const up = new Vector3(0, 1, 0).applyQuaternion(new Quaternion(rotation.x, rotation.y, rotation.z, rotation.w));
    if (up.y > STEEPEST || climb === "on" || (climb === "auto" && legCount > 4)) return;
    const origin = up
        .setY(0)
        .multiplyScalar(1.5 * legLength)
        .add(position),
      hit = new Hit();
    const found = this.actor?.ground?.cast({ origin, direction: new Vector3(0, -1, 0), length: 1000 * legLength }, hit);
    // Afresh, since a teleport keeps the way up that the body has.
    this.tuning?.restore(this.tuning.save(), this.tuning.base);
    this.standAt(found ? origin.setY(origin.y - hit.distance) : (this.#start ?? new Vector3()));
    tell("It cannot climb now, so it is back on the ground.");
  }

  /** Call it after any change that the user makes. */
  changed(): void {
    if (this.actor?.walker) this.#letGo(this.actor.walker);
    for (const { group } of this.actor?.walker?.styles() ?? [])
      if (group !== undefined) this.actor?.character.setParameter(group, Number(group === this.styleGroup));
  }

  /** Shows the outcome of a change while no time passes. */
  settle(): void {
    // Twice, since a scene may place one target by the pose that another gives.
    for (let pass = 0; pass < 2 && this.actor; pass++) withoutEasing(this.actor.character, () => this.step(0));
  }

  step(deltaTime: number): void {
    const { actor } = this;
    this.time += deltaTime;
    if (actor?.walker?.target && !this.steered && !actor.onRoute && this.tour.length > 0) this.walkTour(this.tour);
    for (const handle of this.handles) if (handle instanceof TargetHandle) handle.apply();
    actor?.update(deltaTime);
  }

  focus(result: Vector3): Vector3 {
    const walker = this.actor?.walker;
    if (!walker) return result.copy(this.centre);
    // One that is off has not followed its root.
    if (!this.walker) return result.copy(walker.character.root().position).setY(result.y + (1 + this.lift) * this.size);
    return result.copy(walker.body(body).position).setY(result.y + this.lift * this.size);
  }

  readout(paused: boolean): string {
    return this.actor ? describeMotion(this, this.actor, paused) : "";
  }

  dispose(): void {
    this.tuning?.dispose();
    this.actor?.dispose();
    this.actor?.ground?.dispose();
    this.group.removeFromParent().traverse(release);
  }
}
