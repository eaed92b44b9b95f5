import type { Pointer } from "./exports.js";
import { check, Copies, heap, putInt, putVector } from "./memory.js";
import { ERROR, wasm } from "./module.js";
import { Resource } from "./resource.js";
import { CHANNEL, CLIP_DEF, SKELETON_DEF, SKIN_VERTEX } from "./structs.js";
import { POSE_FLOATS, SinewError, type Vector } from "./types.js";

/** The vertices of a character's meshes: they let Sinew find the soles and the belly. */
export interface Skin {
  /** Three for each vertex, in model space at rest. */
  positions: ArrayLike<number>;
  /** Four for each vertex. */
  joints: ArrayLike<number>;
  weights: ArrayLike<number>;
}

export interface SkeletonOptions {
  /** -1 for a root. Joints may come in any order. */
  parents: ArrayLike<number>;
  /** POSE_FLOATS for each joint. */
  rest: ArrayLike<number>;
  names?: readonly string[];
  /** The joints of a skin, which win when names clash. */
  skinned?: readonly boolean[];
  skin?: Skin;
  /** In model space; +Y when absent. */
  up?: Vector;
  /** In model space; worked out when absent. */
  forward?: Vector;
}

function expectLength(what: string, array: ArrayLike<unknown> | undefined, length: number): void {
  if (array && array.length !== length)
    throw new SinewError(`${what} has ${array.length} values, and should have ${length}`);
}

function copySkin(copies: Copies, def: Pointer, { positions, joints, weights }: Skin): void {
  const count = Math.floor(positions.length / 3);
  expectLength("skin.positions", positions, 3 * count);
  expectLength("skin.joints", joints, 4 * count);
  expectLength("skin.weights", weights, 4 * count);
  const vertices = copies.room(count * SKIN_VERTEX.bytes);
  const view = heap();
  for (let vertex = 0, at = vertices; vertex < count; vertex++, at += SKIN_VERTEX.bytes) {
    for (let i = 0; i < 3; i++) view.setFloat32(at + SKIN_VERTEX.position + 4 * i, positions[3 * vertex + i], true);
    for (let i = 0; i < 4; i++) {
      view.setUint16(at + SKIN_VERTEX.joints + 2 * i, joints[4 * vertex + i], true);
      view.setFloat32(at + SKIN_VERTEX.weights + 4 * i, weights[4 * vertex + i], true);
    }
  }
  putInt(def + SKELETON_DEF.vertexCount, count);
  putInt(def + SKELETON_DEF.vertices, vertices);
}

function createSkeleton(
  copies: Copies,
  { parents, rest, names, skinned, skin, up, forward }: SkeletonOptions,
): Pointer {
  expectLength("rest", rest, POSE_FLOATS * parents.length);
  expectLength("names", names, parents.length);
  expectLength("skinned", skinned, parents.length);
  const def = copies.room(SKELETON_DEF.bytes);
  putInt(def, SKELETON_DEF.bytes);
  putInt(def + SKELETON_DEF.jointCount, parents.length);
  putInt(def + SKELETON_DEF.parents, copies.array(Int32Array.from(parents)));
  putInt(def + SKELETON_DEF.rest, copies.array(Float32Array.from(rest)));
  if (names) putInt(def + SKELETON_DEF.names, copies.array(Uint32Array.from(names, (name) => copies.text(name))));
  if (skinned) putInt(def + SKELETON_DEF.skinned, copies.array(Uint8Array.from(skinned, Number)));
  if (skin) copySkin(copies, def, skin);
  if (up) putVector(def + SKELETON_DEF.up, up);
  if (forward) putVector(def + SKELETON_DEF.forward, forward);
  return check(wasm.sinew_skeleton_create(def, ERROR));
}

/** Immutable, so characters share it. */
export class Skeleton extends Resource {
  readonly jointCount: number;
  readonly parents: readonly number[];
  readonly rest: Readonly<Float32Array>;

  constructor(options: SkeletonOptions) {
    super(Copies.during((copies) => createSkeleton(copies, options)));
    this.jointCount = options.parents.length;
    this.parents = Array.from(options.parents);
    this.rest = Float32Array.from(options.rest);
  }

  protected destroy(pointer: Pointer): void {
    wasm.sinew_skeleton_destroy(pointer);
  }
}

const PATHS = ["translation", "rotation", "scale"] as const;
const INTERPOLATIONS = ["linear", "step", "cubic"] as const;

/** Keys as glTF lays them out. */
export interface Channel {
  joint: number;
  path: (typeof PATHS)[number];
  interpolation?: (typeof INTERPOLATIONS)[number];
  times: ArrayLike<number>;
  values: ArrayLike<number>;
}

function createClip(copies: Copies, skeleton: Skeleton, channels: readonly Channel[]): Pointer {
  const list = copies.room(channels.length * CHANNEL.bytes);
  channels.forEach(({ joint, path, interpolation = "linear", times, values }, index) => {
    expectLength(
      `channel ${index}`,
      values,
      times.length * (path === "rotation" ? 4 : 3) * (interpolation === "cubic" ? 3 : 1),
    );
    const at = list + index * CHANNEL.bytes;
    putInt(at + CHANNEL.joint, joint);
    putInt(at + CHANNEL.path, PATHS.indexOf(path));
    putInt(at + CHANNEL.interpolation, INTERPOLATIONS.indexOf(interpolation));
    putInt(at + CHANNEL.keyCount, times.length);
    putInt(at + CHANNEL.times, copies.array(Float32Array.from(times)));
    putInt(at + CHANNEL.values, copies.array(Float32Array.from(values)));
  });
  const def = copies.room(CLIP_DEF.bytes);
  putInt(def, CLIP_DEF.bytes);
  putInt(def + CLIP_DEF.skeleton, skeleton.pointer);
  putInt(def + CLIP_DEF.channelCount, channels.length);
  putInt(def + CLIP_DEF.channels, list);
  return check(wasm.sinew_clip_create(def, ERROR));
}

/** An animation that Sinew samples itself, which suits a crowd. */
export class Clip extends Resource {
  readonly duration: number;

  constructor(
    readonly skeleton: Skeleton,
    channels: readonly Channel[],
  ) {
    super(
      Copies.during((copies) => createClip(copies, skeleton, channels)),
      skeleton,
    );
    this.duration = wasm.sinew_clip_duration(this.pointer);
  }

  protected destroy(pointer: Pointer): void {
    wasm.sinew_clip_destroy(pointer);
  }
}
