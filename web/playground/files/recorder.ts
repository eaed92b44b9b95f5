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
const SHORTEST_FRAME = 1 / 90;
const MOST_SECONDS = 120,
  MOST_FLOATS = 50e6;

/** Records an actor into its own file, as the command would: the input, plus an animation called "sinew". */
export class Recorder {
  readonly #times: number[] = [];
  readonly #poses: Float32Array[] = [];
  /** The joints that carry the character's travel. */
  readonly #tops: number[];
  seconds = 0;

  constructor(
    readonly actor: Actor,
    readonly source: GltfFile,
  ) {
    const nodes = source.json.nodes ?? [];
    const isBareSkin = ({ skin, children }: GltfNode): boolean => skin !== undefined && !children?.length;
    this.#tops = [...nodes.keys()].filter((id) => actor.joints[id].parent === actor.object && !isBareSkin(nodes[id]));
    this.sample(0);
  }

  get full(): boolean {
    return this.seconds >= MOST_SECONDS || this.#poses.length * this.#poses[0].length > MOST_FLOATS;
  }

  sample(deltaTime: number): void {
    this.seconds += deltaTime;
    if (this.seconds - (this.#times.at(-1) ?? -1) < SHORTEST_FRAME) return;
    const pose = this.actor.character.pose.slice(),
      world = this.actor.character.worldPose();
    for (const id of this.#tops) pose.set(world.subarray(POSE_FLOATS * id, POSE_FLOATS * (id + 1)), POSE_FLOATS * id);
    this.#times.push(this.seconds);
    this.#poses.push(pose);
  }

  /** Undefined for a channel that stays at rest. */
  #channel(at: number, size: number): Float32Array | undefined {
    const { rest } = this.actor.rig.skeleton;
    const values = new Float32Array(size * this.#poses.length);
    this.#poses.forEach((pose, frame) => values.set(pose.subarray(at, at + size), size * frame));
    if (values.every((value, i) => Math.abs(value - rest[at + (i % size)]) <= 1e-6 * Math.abs(value))) return undefined;
    for (let i = 0; size === 4 && i < values.length; i += 4)
      new Quaternion().fromArray(values, i).normalize().toArray(values, i);
    return values;
  }

  async finish(scenery: Scenery | undefined): Promise<ArrayBuffer> {
    const json = structuredClone(this.source.json),
      { binary } = this.source;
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

    const times = Float32Array.from(this.#times),
      input = store(times, 1, { min: [0], max: [times.at(-1)] });
    const channels: object[] = [],
      samplers: object[] = [];
    json.nodes?.forEach((entry, node) => {
      for (const [path, start, size] of PATHS) {
        const values = this.#channel(POSE_FLOATS * node + start, size);
        if (!values) continue;
        splitMatrix(entry);
        channels.push({ sampler: samplers.push({ input, output: store(values, size) }) - 1, target: { node, path } });
      }
    });
    if (channels.length === 0) throw new Error("Nothing moved, so there is nothing to export.");
    json.animations = [
      ...(json.animations ?? []).filter(({ name }) => name !== "sinew"),
      { name: "sinew", channels, samplers, extras: scenery && { sinew_playground: scenery } },
    ];

    const blob = new Blob(parts, { type: "application/octet-stream" });
    buffers[buffer] = binary
      ? { ...buffers[0], byteLength: byteOffset }
      : { byteLength: byteOffset, uri: await dataUri(blob) };
    return pack({ json, binary: binary && new Uint8Array(await blob.arrayBuffer()) });
  }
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
