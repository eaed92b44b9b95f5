import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import type { Object3D, WebGLRenderer } from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACO_GLTF_CONFIG, DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { describeError } from "../ui/message.js";
import { dataUri, type GltfFile, type GltfJson, pack, unpack } from "./glb.js";

/** A file that needs no other. */
export interface Source {
  name: string;
  file: GltfFile;
  /** The textures that it names and that were not given. */
  missing: string[];
}

export interface Asset extends Source {
  gltf: GLTF;
}

const MOST_BYTES = 500e6;
const draco = new DRACOLoader().setDecoderPath(DRACO_GLTF_CONFIG),
  ktx2 = new KTX2Loader();

export function detectTextureSupport(renderer: WebGLRenderer): void {
  ktx2.detectSupport(renderer);
}

/** Puts the file's name before any error. */
export async function about<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new Error(`${name}: ${describeError(error)}`, { cause: error });
  }
}

function whitePixel(): string {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
  canvas.getContext("2d")?.putImageData(new ImageData(Uint8ClampedArray.of(255, 255, 255, 255), 1), 0, 0);
  return canvas.toDataURL();
}

/** Embeds what the file names from among `others`, so that loading it asks nothing of any server. */
async function embed(json: GltfJson, others: readonly File[]): Promise<string[]> {
  const missing: string[] = [],
    { buffers = [], images = [] } = json;
  for (const item of [...buffers, ...images]) {
    if (item.uri === undefined || item.uri.startsWith("data:")) continue;
    const leaf = item.uri.split(/[\\/]/).at(-1) ?? "";
    const other = others.find(({ name }) => [name, encodeURI(name), encodeURIComponent(name)].includes(leaf));
    if (!other && !images.includes(item))
      throw new Error(`it needs "${item.uri}"; drop both files together, or export one .glb`);
    if (!other) missing.push(item.uri);
    item.uri = other ? await dataUri(other) : whitePixel();
  }
  return missing;
}

/** GLTFLoader would never finish with nodes that hold each other. */
function checkTree({ nodes = [] }: GltfJson): void {
  const held = new Set<number>();
  for (const child of nodes.flatMap(({ children = [] }) => children)) {
    if (held.has(child) || !(child in nodes))
      throw new Error(`node ${child} is missing or has two parents; export it again`);
    held.add(child);
  }
  const reached = [...nodes.keys()].filter((node) => !held.has(node));
  for (const node of reached) reached.push(...(nodes[node].children ?? []));
  if (reached.length < nodes.length) throw new Error("its nodes form a loop; export it again");
}

export function readSource(chosen: File, others: readonly File[]): Promise<Source> {
  return about(chosen.name, async () => {
    if (chosen.size > MOST_BYTES)
      throw new Error(`it is over the playground's limit of ${MOST_BYTES / 1e6} MB; use the sinew command`);
    const file = unpack(new Uint8Array(await chosen.arrayBuffer()));
    checkTree(file.json);
    return { name: chosen.name, file, missing: await embed(file.json, others) };
  });
}

export async function fetchOwn(name: string): Promise<Response> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} is not being served; run "make playground"`);
  return response;
}

export async function builtIn(name: string): Promise<Source> {
  return { name, file: unpack(new Uint8Array(await (await fetchOwn(name)).arrayBuffer())), missing: [] };
}

/** A model made in code becomes a file too, so that it can be saved and recorded like any other. */
export async function generated(name: string, model: Object3D): Promise<Asset> {
  const bytes = (await new GLTFExporter().parseAsync(model.children, { binary: true, trs: true })) as ArrayBuffer;
  return load({ name, file: unpack(new Uint8Array(bytes)), missing: [] });
}

export function load(source: Source): Promise<Asset> {
  return about(source.name, async () => {
    const loader = new GLTFLoader().setDRACOLoader(draco).setKTX2Loader(ktx2).setMeshoptDecoder(MeshoptDecoder);
    if (/\.vrm$/i.test(source.name)) loader.register((parser) => new VRMLoaderPlugin(parser));
    const gltf = await loader.parseAsync(pack(source.file), "").catch((error: unknown) => {
      throw new Error(`it could not be read (${describeError(error)}); export it again`, { cause: error });
    });
    if (gltf.scenes.length === 0) throw new Error("it has no scene");
    gltf.scene.traverse((part) =>
      Object.assign(part, { castShadow: true, receiveShadow: true, frustumCulled: !("isSkinnedMesh" in part) }),
    );
    return { ...source, gltf };
  });
}
