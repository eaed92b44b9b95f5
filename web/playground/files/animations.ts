// Gives an actor's own file more animations, as the command would.
import { type Actor, POSE_FLOATS } from "sinew-web/three";
import { Matrix4, Quaternion, Vector3 } from "three";
import { dataUri, type GltfFile, type GltfNode, pack, padded, type Scenery } from "./glb.js";

/** Each path's place and length among a joint's floats. */
const PATHS = [
  ["translation", 0, 3],
  ["rotation", 3, 4],
  ["scale", 7, 3],
] as const;
const FLOAT = 5126;

export interface Take {
  name: string;
  times: number[];
  poses: Float32Array[];
  scenery?: Scenery;
}

/** The joints that carry the character's travel. */
export function topJoints(actor: Actor, source: GltfFile): number[] {
  const nodes = source.json.nodes ?? [];
  const isBareSkin = ({ skin, children }: GltfNode): boolean => skin !== undefined && !children?.length;
  return [...nodes.keys()].filter((id) => actor.joints[id].parent === actor.object && !isBareSkin(nodes[id]));
}

/** A copy of a pose, in which those joints are as `world` has them. */
export function withTravel(pose: Float32Array, world: Float32Array, tops: number[]): Float32Array {
  const result = pose.slice();
  for (const id of tops) result.set(world.subarray(POSE_FLOATS * id, POSE_FLOATS * (id + 1)), POSE_FLOATS * id);
  return result;
}

/** Undefined for a channel that stays at rest. */
function channel(poses: Float32Array[], rest: Float32Array, at: number, size: number): Float32Array | undefined {
  const values = new Float32Array(size * poses.length);
  poses.forEach((pose, frame) => values.set(pose.subarray(at, at + size), size * frame));
  if (values.every((value, i) => Math.abs(value - rest[at + (i % size)]) <= 1e-6 * Math.abs(value))) return undefined;
  for (let i = 0; size === 4 && i < values.length; i += 4)
    new Quaternion().fromArray(values, i).normalize().toArray(values, i);
  return values;
}

/** Each takes the place of any of its name. */
export async function addAnimations(source: GltfFile, rest: Float32Array, takes: Take[]): Promise<ArrayBuffer> {
  const json = structuredClone(source.json),
    { binary } = source;
  const buffers = (json.buffers ??= []),
    views = (json.bufferViews ??= []),
    accessors = (json.accessors ??= []);
  const parts: BlobPart[] = binary ? [binary.slice(), new Uint8Array(padded(binary.length) - binary.length)] : [];
  const buffer = binary ? 0 : buffers.length;
  let byteOffset = padded(binary?.length ?? 0);
  const store = (values: Float32Array, size: number, bounds = {}): number => {
    const bufferView = views.push({ buffer, byteOffset, byteLength: values.byteLength }) - 1;
    parts.push(values.slice());
    byteOffset += values.byteLength;
    return (
      accessors.push({
        bufferView,
        componentType: FLOAT,
        count: values.length / size,
        type: size === 1 ? "SCALAR" : `VEC${size}`,
        ...bounds,
      }) - 1
    );
  };

  for (const { name, times, poses, scenery } of takes) {
    const keys = Float32Array.from(times),
      input = store(keys, 1, { min: [0], max: [keys.at(-1)] });
    const channels: object[] = [],
      samplers: object[] = [];
    json.nodes?.forEach((entry, node) => {
      for (const [path, start, size] of PATHS) {
        const values = channel(poses, rest, POSE_FLOATS * node + start, size);
        if (!values) continue;
        splitMatrix(entry);
        channels.push({ sampler: samplers.push({ input, output: store(values, size) }) - 1, target: { node, path } });
      }
    });
    if (channels.length === 0) throw new Error("Nothing moved, so there is nothing to export.");
    json.animations = [
      ...(json.animations ?? []).filter((each) => each.name !== name),
      { name, channels, samplers, extras: scenery && { sinew_playground: scenery } },
    ];
  }

  const blob = new Blob(parts, { type: "application/octet-stream" });
  buffers[buffer] = binary
    ? { ...buffers[0], byteLength: byteOffset }
    : { byteLength: byteOffset, uri: await dataUri(blob) };
  return pack({ json, binary: binary && new Uint8Array(await blob.arrayBuffer()) });
}

/** glTF animates no node that has a matrix. */
function splitMatrix(node: GltfNode): void {
  if (!node.matrix) return;
  const position = new Vector3(),
    rotation = new Quaternion(),
    scale = new Vector3();
  new Matrix4().fromArray(node.matrix).decompose(position, rotation, scale);
  Object.assign(node, {
    matrix: undefined,
    translation: [...position],
    rotation: [...rotation.normalize()],
    scale: [...scale],
  });
}
