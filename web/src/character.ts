import type { Pointer } from "./exports.js";
import {
  allocate,
  check,
  Copies,
  Floats,
  getPlacement,
  heapBytes,
  putInt,
  putPlacement,
  putPoint,
  putRotation,
  putVector,
} from "./memory.js";
import { ERROR, FIRST, SECOND, wasm } from "./module.js";
import { Resource } from "./resource.js";
import { type CharacterEvent, Outcome, SetStatus } from "./results.js";
import type { Rig } from "./rig.js";
import { decodeSetting, encodeSetting, type SettingValue } from "./settings.js";
import type { Clip } from "./skeleton.js";
import { EVENT_INFO, SET_STATUS } from "./structs.js";
import { MATRIX_FLOATS, type Placement, placement, POSE_FLOATS, type Rotation, type Vector } from "./types.js";

const SWITCHES = { enable: 1, disable: 2, enableNow: 3, disableNow: 4 };
const labels = new Map<string, number>();
let settingFloats: Floats | undefined;

function label(word: string): number {
  const number = Copies.during((copies) => wasm.sinew_label(copies.text(word)));
  labels.set(word, number);
  return number;
}

/** One user of a rig. Names are looked up as Rig.find does, and positions are in world space. */
export class Character extends Resource {
  /** The incoming pose, in place of `input`. */
  clip: Clip | undefined;
  clipTime = 0;
  /** @internal */
  readonly buffers: Readonly<Record<"input" | "pose" | "matrices", Floats>>;

  /** With `from`, a character on another rig, it goes on where that one is. */
  constructor(
    readonly rig: Rig,
    from?: Character,
  ) {
    super(
      check(
        from
          ? wasm.sinew_character_rebind(from.pointer, rig.pointer, ERROR)
          : wasm.sinew_character_create(rig.pointer, ERROR),
      ),
      rig,
    );
    const { jointCount, rest } = rig.skeleton;
    const poseFloats = POSE_FLOATS * jointCount,
      matrixFloats = MATRIX_FLOATS * jointCount;
    const start = allocate(4 * (2 * poseFloats + matrixFloats));
    this.buffers = {
      input: new Floats(start, poseFloats),
      pose: new Floats(start + 4 * poseFloats, poseFloats),
      matrices: new Floats(start + 8 * poseFloats, matrixFloats),
    };
    const same = from?.rig.skeleton === rig.skeleton ? from : undefined;
    this.input.set(same?.input ?? rest);
    this.pose.set(same?.pose ?? rest);
    if (same) this.matrices.set(same.matrices);
  }

  /** The incoming pose, at first the rest pose. This and the next two are views: ask for them anew in each frame. */
  get input(): Float32Array {
    return this.buffers.input.view;
  }

  /** The last update's local transforms. */
  get pose(): Float32Array {
    return this.buffers.pose.view;
  }

  /** The last update's transforms in model space. */
  get matrices(): Float32Array {
    return this.buffers.matrices.view;
  }

  /** A copy of `pose` with the root folded into the joints that have no parent, to record. */
  worldPose(): Float32Array {
    return Copies.during((copies) => {
      const copy = new Floats(copies.array(this.pose.slice()), this.buffers.pose.length);
      wasm.sinew_character_root(FIRST, this.pointer);
      wasm.sinew_pose_to_world(this.rig.skeleton.pointer, FIRST, copy.pointer);
      return copy.view.slice();
    });
  }

  /** Where model space is in the world. A walker that is steering moves it. */
  root(result: Placement = placement()): Placement {
    wasm.sinew_character_root(FIRST, this.pointer);
    getPlacement(FIRST, result);
    return result;
  }

  /** Moves the root as travel does: feet stay planted and springs swing. */
  setRoot(root: Readonly<Placement>): void {
    check(wasm.sinew_character_set_root(this.pointer, putPlacement(FIRST, root), ERROR));
  }

  /** Moves the root and all state with it, so that nothing reacts. */
  teleport(root: Readonly<Placement>): void {
    check(wasm.sinew_character_teleport(this.pointer, putPlacement(FIRST, root), ERROR));
  }

  /** For a host that moves its whole world: a teleport that takes the targets too. */
  shift(by: Readonly<Vector>): void {
    check(wasm.sinew_character_shift(this.pointer, putPoint(FIRST, by), ERROR));
  }

  /** `impulse` is the speed that a blow gives the joint, in world space. A `hit_reaction` yields; a walker staggers. */
  hit(joint: string, impulse: Readonly<Vector>): void {
    check(wasm.sinew_character_hit(this.pointer, this.rig.find("joint", joint), putVector(FIRST, impulse), ERROR));
  }

  /** Handed to the ground with each of this character's queries. */
  setFilter(filter: number): void {
    wasm.sinew_character_set_filter(this.pointer, filter);
  }

  /** A null position clears it. With `set`, that set alone sees it. */
  setTarget(name: string, position: Readonly<Vector> | null, rotation?: Readonly<Rotation>, set?: string): void {
    const target = this.rig.find("target", name);
    const at = position ? putPoint(FIRST, position) : 0,
      turn = rotation ? putRotation(SECOND, rotation) : 0;
    if (set === undefined) check(wasm.sinew_character_set_target(this.pointer, target, at, turn, ERROR));
    else check(wasm.sinew_character_give_target(this.pointer, this.rig.find("set", set), target, at, turn, ERROR));
  }

  /** Makes a target a direction, such as a camera's. */
  setAim(name: string, direction: Readonly<Vector>): void {
    check(
      wasm.sinew_character_set_aim(this.pointer, this.rig.find("target", name), putVector(FIRST, direction), ERROR),
    );
  }

  /** Puts a two_bone processor's target and pole where the last pose has them, so that turning it on does not pop. */
  match(processor: string): void {
    check(
      wasm.sinew_character_match(this.pointer, this.rig.find("processor", processor), this.buffers.pose.pointer, ERROR),
    );
  }

  /** A word, such as "swim", is for gates that list or compare words. */
  setParameter(name: string, value: number | string): void {
    const number = typeof value === "number" ? value : (labels.get(value) ?? label(value));
    check(wasm.sinew_character_set_parameter(this.pointer, this.rig.find("parameter", name), number, ERROR));
  }

  /** Changes a live setting. */
  set(key: string, value: SettingValue): void {
    const setting = this.rig.setting(key);
    const count = encodeSetting(setting, value, (settingFloats ??= new Floats(FIRST, 4)).view);
    check(wasm.sinew_character_set(this.pointer, this.rig.find("setting", key), FIRST, count, ERROR));
  }

  /** Undefined for a text, a list or a curve. A joint gives its id. */
  get(key: string): SettingValue | undefined {
    const setting = this.rig.setting(key);
    const count = wasm.sinew_character_get(this.pointer, this.rig.find("setting", key), FIRST);
    return decodeSetting(setting, new Floats(FIRST, count).view);
  }

  /** The global weight, 0 to 1, which multiplies that of every set. */
  get weight(): number {
    return wasm.sinew_character_weight(this.pointer);
  }

  set weight(weight: number) {
    check(wasm.sinew_character_set_weight(this.pointer, weight, ERROR));
  }

  /** Fades a set in over its enable_time, or with `now` at once. */
  enable(set: string, now = false): void {
    check(
      wasm.sinew_character_switch_set(
        this.pointer,
        this.rig.find("set", set),
        now ? SWITCHES.enableNow : SWITCHES.enable,
        ERROR,
      ),
    );
  }

  disable(set: string, now = false): void {
    check(
      wasm.sinew_character_switch_set(
        this.pointer,
        this.rig.find("set", set),
        now ? SWITCHES.disableNow : SWITCHES.disable,
        ERROR,
      ),
    );
  }

  status(set: string, result = new SetStatus()): SetStatus {
    putInt(FIRST, SET_STATUS.bytes);
    check(wasm.sinew_character_status_of_set(this.pointer, this.rig.find("set", set), FIRST, ERROR));
    return result.read(FIRST);
  }

  outcome(processor: string, result = new Outcome()): Outcome {
    wasm.sinew_character_outcome(FIRST, this.pointer, this.rig.find("processor", processor));
    return result.read(FIRST);
  }

  /** Takes the oldest event; false when there is none. */
  poll(event: CharacterEvent): boolean {
    putInt(FIRST, EVENT_INFO.bytes);
    const taken = wasm.sinew_character_next_event(this.pointer, FIRST, ERROR);
    check(taken + 1);
    if (taken > 0) event.read(FIRST);
    return taken > 0;
  }

  /** All of its state, for `restore` on any character of the same rig. A large enough `into` is reused. */
  save(into?: Uint8Array): Uint8Array {
    const size = wasm.sinew_rig_snapshot_size(this.rig.pointer);
    const snapshot = into && into.length >= size ? into.subarray(0, size) : new Uint8Array(size);
    Copies.during((copies) => {
      const at = copies.room(size);
      check(wasm.sinew_character_save(this.pointer, at, size, ERROR));
      snapshot.set(heapBytes().subarray(at, at + size));
    });
    return snapshot;
  }

  restore(snapshot: Uint8Array): void {
    Copies.during((copies) =>
      check(wasm.sinew_character_restore(this.pointer, copies.array(snapshot), snapshot.length, ERROR)),
    );
  }

  protected destroy(pointer: Pointer): void {
    wasm.sinew_character_destroy(pointer);
    wasm.free(this.buffers.input.pointer);
  }
}
