import { type Actor, Body, Builder, Outcome, type RigFile, type SettingValue } from "sinew-web/three";
import { Group, Mesh, type Object3D, SkinnedMesh, Texture, Vector3 } from "three";
import type { Asset } from "./files/load.js";
import { findHandles, type Handle, TargetHandle } from "./targets.js";
import type { Layer } from "./ui/layers.js";

export interface Caption {
  title: string;
  blurb: string;
  hint: string;
}

export const STEERING_HINT = "Click the ground, or steer with the arrow keys.";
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
  /** Whether the camera avoids ground that is in the way. */
  dodgesWalls = false;
  layers: Layer[] = [];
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
  /** The most steps that one frame may take to keep up with the clock. */
  readonly mostSteps: number = 6;

  constructor(
    readonly caption: Caption,
    readonly asset: Asset,
    readonly actor: Actor | undefined,
  ) {
    this.group.add(asset.gltf.scene);
  }

  add(object: Object3D): void {
    object.traverse((part) => (part.castShadow = part.receiveShadow = true));
    this.group.add(object);
  }

  /** Call it whenever the rig has been replaced. */
  findHandles(): void {
    if (this.actor) this.handles = findHandles(this.actor, this.size, this.handles);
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

  set(key: string, value: SettingValue): void {
    this.actor?.set(key, value);
  }

  switchSet(set: string, on: boolean): void {
    this.switched = true;
    this.actor?.character[on ? "enable" : "disable"](set);
  }

  /** With each set on or off as it is now. */
  saveRig(): string | undefined {
    const { actor } = this;
    if (!actor) return undefined;
    const builder = new Builder().read(actor.saveRig());
    for (const { name, active = true } of (JSON.parse(builder.write()) as RigFile).sets ?? []) {
      const { enabled } = actor.character.status(name);
      if (enabled !== active) builder.set(`${name}.active`, enabled);
    }
    const text = builder.write();
    builder.dispose();
    return text;
  }

  walkTour(points: Vector3[]): void {
    this.tour = points;
    this.actor?.walkAlong(points, { closed: true });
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
    return result.copy(walker.body(body).position).setY(result.y + this.lift * this.size);
  }

  readout(): string {
    const { actor } = this;
    if (actor?.walker) {
      const { velocity, standing, blocked, legLength, legCount } = actor.walker.body(body);
      const pace = Math.hypot(velocity.x, velocity.y, velocity.z) / legLength;
      return `${legCount} legs · ${blocked ? "blocked" : standing ? "standing" : `${pace.toFixed(1)} leg lengths/s`}`;
    }
    const solvers = actor?.rig.processors.filter(({ type }) => ["two_bone", "chain", "grip"].includes(type)) ?? [];
    const miss = Math.max(...solvers.map(({ key }) => actor?.character.outcome(key, outcome).miss ?? 0));
    return solvers.length === 0
      ? ""
      : miss < 0.001 * this.size
        ? "On target"
        : `Out of reach by ${miss.toPrecision(2)}`;
  }

  dispose(): void {
    this.actor?.dispose();
    this.actor?.ground?.dispose();
    this.group.removeFromParent().traverse(release);
  }
}
