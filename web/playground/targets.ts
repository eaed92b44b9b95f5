// What can be dragged in a rig: its targets, poles and offsets.
import { type Actor, type Processor, SetStatus } from "sinew-web/three";
import { type Object3D, Quaternion, Vector3 } from "three";

export interface Handle {
  readonly name: string;
  readonly kind: "target" | "pole" | "offset";
  /** Once the user has moved it, the scene leaves it alone. */
  touched: boolean;
  /** Whether it slides along the floor, and not across the screen. */
  level?: boolean;
  /** In world space. */
  position(result: Vector3): Vector3;
  moveTo(position: Vector3): void;
  inUse(): boolean;
}

const BODY_GOALS = ["left_hand", "right_hand", "left_foot", "right_foot", "head", "hips"];
const status = new SetStatus();
const point = new Vector3(),
  turn = new Quaternion();

export class TargetHandle implements Handle {
  touched = false;
  /** In model space. Only a grip's target has one: a limb would turn its tip to match. */
  rotation: Quaternion | undefined;
  /** Even while its sets are off. */
  alwaysShown = false;
  /** The joint that it rides on until it is moved, for a goal that a body can do without. */
  rides: Object3D | undefined;

  /** `local` is in model space, so that it travels with the character. */
  constructor(
    readonly actor: Actor,
    readonly name: string,
    readonly kind: "target" | "pole",
    readonly sets: readonly string[],
    readonly local: Vector3,
  ) {}

  position(result: Vector3): Vector3 {
    if (this.rides && !this.touched) this.moveTo(this.rides.getWorldPosition(result));
    return this.actor.object.localToWorld(result.copy(this.local));
  }

  moveTo(position: Vector3): void {
    this.actor.object.worldToLocal(this.local.copy(position));
  }

  inUse(): boolean {
    return this.alwaysShown || this.sets.some((set) => this.actor.character.status(set, status).enabled);
  }

  apply(): void {
    const { object, character } = this.actor;
    character.setTarget(
      this.name,
      this.rides && !this.touched ? null : this.position(point),
      this.rotation && object.getWorldQuaternion(turn).multiply(this.rotation),
    );
  }
}

function tagged(actor: Actor, tag: string): Object3D | undefined {
  const { tags = {} } = JSON.parse(actor.rig.text) as { tags?: object };
  return tag in tags ? actor.joint(tag) : undefined;
}

/** The way that a humanoid faces in model space, told by where its arms are at rest. */
function heading(actor: Actor): Quaternion {
  if (!tagged(actor, "left_upper_arm") || !tagged(actor, "right_upper_arm")) return new Quaternion();
  const left = placeOf(actor, "left_upper_arm").sub(placeOf(actor, "right_upper_arm"));
  const quarter = Math.PI / 2;
  return new Quaternion().setFromAxisAngle(
    new Vector3(0, 1, 0),
    quarter * Math.round(Math.atan2(-left.z, left.x) / quarter),
  );
}

function placeOf(actor: Actor, joint: unknown): Vector3 {
  return actor.object.worldToLocal(actor.joint(String(joint)).getWorldPosition(new Vector3()));
}

class OffsetHandle implements Handle {
  readonly kind = "offset";
  readonly name: string;
  touched = false;

  constructor(
    readonly actor: Actor,
    readonly processor: Processor,
  ) {
    this.name = processor.name;
  }

  position(result: Vector3): Vector3 {
    return this.actor.joint(String(this.processor.file.joint)).getWorldPosition(result);
  }

  moveTo(position: Vector3): void {
    const { actor } = this,
      key = `${this.processor.key}.position`;
    const move = actor.object
      .worldToLocal(position.clone())
      .sub(actor.object.worldToLocal(this.position(new Vector3())));
    actor.set(key, move.add(new Vector3().fromArray(actor.character.get(key) as number[])).toArray());
    // The next move is measured from the joint, and may come before the next frame.
    actor.update(0);
  }

  inUse(): boolean {
    return this.actor.character.status(this.processor.set, status).finalWeight > 0.5;
  }
}

interface Use {
  type: string;
  joint?: unknown;
  tip?: unknown;
  root?: unknown;
  target?: unknown;
  pole?: unknown;
}

/** Where a target changes little: at the joint that goes to it, or else in front. */
function startOf(actor: Actor, name: string, uses: readonly Use[], size: number): Vector3 {
  const place = (joint: unknown): Vector3 => placeOf(actor, joint);
  const ahead = new Vector3(0, 0, size).applyQuaternion(heading(actor));
  const use = uses.find(({ target, pole }) => target === name || pole === name);
  const joint = use?.tip ?? use?.joint ?? use?.root;
  if (!use || joint === undefined) return ahead.setY(size);
  if (use.pole === name) return place(joint).lerp(place(use.root), 0.5).addScaledVector(ahead, 0.6);
  if (use.type === "grip") return ahead.multiplyScalar(0.4).setY(0.8 * place(use.root).y);
  return place(joint).addScaledVector(ahead, use.type === "look_at" ? 1.2 : 0);
}

/** Handles in `earlier` keep their places. */
export function findHandles(actor: Actor, size: number, earlier: readonly Handle[]): Handle[] {
  const { rig } = actor;
  const uses = rig.processors.flatMap(
    ({ file }) => [file, ...(Array.isArray(file.goals) ? (file.goals as Use[]) : [])] as Use[],
  );
  const targets = rig
    .names("target")
    .filter(
      (name) => name !== actor.walker?.target && rig.names("set").some((set) => rig.targetsOf(set).includes(name)),
    )
    .map((name) => {
      const old = earlier.find((handle) => handle instanceof TargetHandle && handle.name === name) as
        TargetHandle | undefined;
      const sets = rig.names("set").filter((set) => rig.targetsOf(set).includes(name));
      const kind = uses.some(({ pole }) => pole === name) ? "pole" : "target";
      const handle = new TargetHandle(actor, name, kind, sets, old?.local ?? startOf(actor, name, uses, size));
      handle.touched = old?.touched ?? false;
      if (uses.some(({ type, target }) => type === "grip" && target === name)) handle.rotation = heading(actor);
      if (BODY_GOALS.includes(name) && uses.some(({ type }) => type === "full_body"))
        handle.rides = tagged(actor, name);
      return handle;
    });
  const offsets = rig.processors.filter(({ type, file }) => type === "offset" && (file.space ?? "model") === "model");
  return [...targets, ...offsets.map((processor) => new OffsetHandle(actor, processor))];
}
