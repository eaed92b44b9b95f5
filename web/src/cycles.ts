// A walker's motion as clips that loop.
import type { Character } from "./character.js";
import { check, Copies, getInt, getPlacement, heap, putInt, readText } from "./memory.js";
import { ERROR, wasm } from "./module.js";
import { CYCLE, CYCLE_DEF, PLACEMENT } from "./structs.js";
import { type Placement, placement, POSE_FLOATS, SinewError } from "./types.js";

export const CYCLE_KINDS = ["idle", "walk", "run", "back", "left", "right", "turn_left", "turn_right"] as const;
export type CycleKind = (typeof CYCLE_KINDS)[number];

export interface CycleOptions {
  fps?: number;
  /** The loop's length. Without a `speed`, the stride stays and the speed follows. */
  frames?: number;
  /** Model units a second, or degrees a second for a turn. */
  speed?: number;
}

/** Each array has an entry for every frame and one more, which is the first again, moved by the root. */
export interface Cycle {
  speed: number;
  /** In place. */
  poses: Float32Array[];
  /** The root motion, from the origin. */
  roots: Placement[];
  /** With that motion in the joints that have no parent. */
  worldPoses: Float32Array[];
  /** What it could not do as asked. */
  warning: string | undefined;
}

/** @internal */
export function makeCycle(character: Character, walker: number, kind: CycleKind, options: CycleOptions): Cycle {
  const { fps = 60, frames = 0, speed = 0 } = options,
    { skeleton } = character.rig;
  if (!CYCLE_KINDS.includes(kind)) throw new SinewError(`"${kind}" is no cycle; use ${CYCLE_KINDS.join(", ")}`);
  if (!Number.isInteger(frames)) throw new SinewError(`a cycle cannot have ${frames} frames; give a whole number`);
  const cycle = Copies.during((copies) => {
    const def = copies.room(CYCLE_DEF.bytes);
    putInt(def, CYCLE_DEF.bytes);
    putInt(def + CYCLE_DEF.character, character.pointer);
    putInt(def + CYCLE_DEF.walker, walker);
    putInt(def + CYCLE_DEF.kind, CYCLE_KINDS.indexOf(kind));
    putInt(def + CYCLE_DEF.frames, frames);
    putInt(def + CYCLE_DEF.input, character.buffers.input.pointer);
    heap().setFloat32(def + CYCLE_DEF.fps, fps, true);
    heap().setFloat32(def + CYCLE_DEF.speed, speed, true);
    return check(wasm.sinew_cycle_create(def, ERROR));
  });
  const floats = POSE_FLOATS * skeleton.jointCount,
    warning = getInt(cycle + CYCLE.warning);
  const result: Cycle = {
    speed: heap().getFloat32(cycle + CYCLE.speed, true),
    poses: [],
    roots: [],
    worldPoses: [],
    warning: warning ? readText(warning) : undefined,
  };
  for (let frame = 0; frame <= getInt(cycle + CYCLE.frames); frame++) {
    const root = getInt(cycle + CYCLE.roots) + frame * PLACEMENT.bytes,
      pose = new Float32Array(wasm.memory.buffer, getInt(cycle + CYCLE.poses) + 4 * floats * frame, floats);
    getPlacement(root, (result.roots[frame] = placement()));
    result.poses.push(pose.slice());
    wasm.sinew_pose_to_world(skeleton.pointer, root, pose.byteOffset);
    result.worldPoses.push(pose.slice());
  }
  wasm.sinew_cycle_destroy(cycle);
  return result;
}
