// Where the members of the public structs lie on wasm32. Their order is that of include/sinew.

/** Size and alignment. */
type Member = readonly [number, number];

const BOOL: Member = [1, 1];
/** An int, a float, an enum, a size_t or a pointer. */
const WORD: Member = [4, 4];
const VEC3: Member = [12, 4];
const QUAT: Member = [16, 4];
const POINT: Member = [24, 8];

function struct<Name extends string>(members: Record<Name, Member>): Readonly<Record<Name | "bytes", number>> {
  const offsets: [string, number][] = [];
  let end = 0,
    widest = 1;
  for (const [name, [size, alignment]] of Object.entries<Member>(members)) {
    const start = Math.ceil(end / alignment) * alignment;
    offsets.push([name, start]);
    end = start + size;
    widest = Math.max(widest, alignment);
  }
  return Object.fromEntries([...offsets, ["bytes", Math.ceil(end / widest) * widest]]) as Record<
    Name | "bytes",
    number
  >;
}

export const SKIN_VERTEX = struct({ position: VEC3, joints: [8, 2], weights: QUAT });
export const SKELETON_DEF = struct({
  size: WORD,
  jointCount: WORD,
  parents: WORD,
  rest: WORD,
  names: WORD,
  skinned: WORD,
  vertexCount: WORD,
  vertices: WORD,
  up: VEC3,
  forward: VEC3,
  leftHanded: BOOL,
  allocator: WORD,
});
export const CHANNEL = struct({
  joint: WORD,
  path: WORD,
  interpolation: WORD,
  keyCount: WORD,
  times: WORD,
  values: WORD,
});
export const CLIP_DEF = struct({ size: WORD, skeleton: WORD, channelCount: WORD, channels: WORD, allocator: WORD });

export const RAY = struct({ origin: POINT, direction: VEC3, length: WORD, filter: WORD });
export const SPHERE = struct({ centre: POINT, radius: WORD, filter: WORD });
export const HIT = struct({ distance: WORD, normal: VEC3, surface: WORD });
export const NEAREST = struct({ hit: [HIT.bytes, 4], offset: VEC3 });
export const GROUND = struct({ size: WORD, context: WORD, cast: WORD, nearest: WORD, place: WORD });
export const MESH_DEF = struct({
  size: WORD,
  vertexCount: WORD,
  vertices: WORD,
  triangleCount: WORD,
  indices: WORD,
  origin: POINT,
  reversed: BOOL,
  twoSided: BOOL,
  allocator: WORD,
});

export const OUTCOME = struct({ weight: WORD, miss: WORD, turnMiss: WORD });
export const EVENT = struct({
  type: WORD,
  source: WORD,
  leg: WORD,
  weight: WORD,
  point: POINT,
  normal: VEC3,
  surface: WORD,
});
export const JOB = struct({
  size: WORD,
  character: WORD,
  deltaTime: WORD,
  clipTime: WORD,
  clip: WORD,
  input: WORD,
  pose: WORD,
  matrices: WORD,
});
export const FRAME = struct({
  size: WORD,
  scratch: WORD,
  scratchSize: WORD,
  ground: WORD,
  stages: WORD,
  laneWidth: WORD,
});
export const SET_STATUS = struct({
  size: WORD,
  enabled: BOOL,
  fade: WORD,
  finalWeight: WORD,
  gate: WORD,
  gateType: WORD,
});

export const BODY = struct({
  size: WORD,
  position: POINT,
  rotation: QUAT,
  velocity: VEC3,
  ground: POINT,
  legLength: WORD,
  legCount: WORD,
  standing: BOOL,
  blocked: BOOL,
});
export const FOOT = struct({
  size: WORD,
  name: WORD,
  hip: WORD,
  joint: WORD,
  planted: BOOL,
  contact: POINT,
  normal: VEC3,
  surface: WORD,
  position: POINT,
  rotation: QUAT,
  reach: WORD,
});
export const ROUTE = struct({ size: WORD, points: WORD, count: WORD, next: WORD });
export const POINT_BYTES = POINT[0];
