// The glTF container, as far as the playground needs it.

export interface GltfNode {
  name?: string;
  children?: number[];
  skin?: number;
  matrix?: number[];
  translation?: number[];
  rotation?: number[];
  scale?: number[];
  extras?: { sinew_ground?: boolean };
}

/** What a recording was made on: one of the playground's grounds or the user's file, and any floor round that. */
export interface Scenery {
  builtIn?: string;
  file?: string;
  scale?: number;
  floorAt?: number;
}

interface GltfAnimation {
  name?: string;
  channels: object[];
  samplers: object[];
  extras?: { sinew_playground?: Scenery };
}

export interface GltfJson {
  asset?: { version?: string };
  nodes?: GltfNode[];
  skins?: unknown[];
  meshes?: unknown[];
  extensions?: Record<string, unknown>;
  buffers?: { uri?: string; byteLength: number; extensions?: object }[];
  images?: { uri?: string }[];
  bufferViews?: object[];
  accessors?: object[];
  animations?: GltfAnimation[];
}

export interface GltfFile {
  json: GltfJson;
  binary?: Uint8Array;
}

const GLB = 0x46546c67,
  JSON_CHUNK = 0x4e4f534a,
  BINARY_CHUNK = 0x004e4942;
const NOT_GLTF = "it is not a glTF file; open a .glb, .gltf or .vrm";

export const bakedClip = ({ animations }: GltfJson): GltfAnimation | undefined =>
  animations?.find(({ name }) => name === "sinew");

/** Whether it is baked, on a ground that is in it or in the playground. */
export function hasOwnGround(json: GltfJson): boolean {
  const clip = bakedClip(json);
  return Boolean(
    clip && (clip.extras?.sinew_playground?.builtIn ?? json.nodes?.some(({ extras }) => extras?.sinew_ground)),
  );
}

export const padded = (length: number): number => Math.ceil(length / 4) * 4;

function parseJson(bytes: Uint8Array): GltfJson {
  const text = new TextDecoder().decode(bytes).replace(/\0+$/, "");
  if (!text.trimStart().startsWith("{")) throw new Error(NOT_GLTF);
  let json: GltfJson;
  try {
    json = JSON.parse(text) as GltfJson;
  } catch (error) {
    throw new Error(`its JSON is damaged or cut short; copy or export it again`, { cause: error });
  }
  if (!String(json.asset?.version).startsWith("2")) throw new Error("it is not glTF 2.0; export it as that");
  return json;
}

export function unpack(bytes: Uint8Array): GltfFile {
  if (bytes.length === 0) throw new Error("it is empty");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 20 || view.getUint32(0, true) !== GLB) return { json: parseJson(bytes) };
  const chunks = new Map<number, Uint8Array>(),
    length = view.getUint32(8, true);
  if (length > bytes.length)
    throw new Error(`it is cut short, at ${bytes.length} of ${length} bytes; copy or export it again`);
  for (let at = 12; at + 8 <= length; at += 8 + view.getUint32(at, true))
    chunks.set(view.getUint32(at + 4, true), bytes.subarray(at + 8, at + 8 + view.getUint32(at, true)));
  return { json: parseJson(chunks.get(JSON_CHUNK) ?? new Uint8Array()), binary: chunks.get(BINARY_CHUNK) };
}

export function pack({ json, binary }: GltfFile): ArrayBuffer {
  const text = new TextEncoder().encode(JSON.stringify(json));
  const textEnd = 20 + padded(text.length),
    length = textEnd + (binary ? 8 + padded(binary.length) : 0);
  const bytes = new Uint8Array(length);
  bytes.set(new Uint8Array(Uint32Array.of(GLB, 2, length, textEnd - 20, JSON_CHUNK).buffer));
  bytes.fill(" ".charCodeAt(0), 20, textEnd).set(text, 20);
  if (binary) {
    bytes.set(new Uint8Array(Uint32Array.of(padded(binary.length), BINARY_CHUNK).buffer), textEnd);
    bytes.set(binary, textEnd + 8);
  }
  return bytes.buffer;
}

export function dataUri(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error ?? new Error("it could not be read"));
    reader.readAsDataURL(blob);
  });
}
