import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { LoadingManager, type Object3D, type WebGLRenderer } from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACO_GLTF_CONFIG, DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { type GLTF, GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import { describeError } from "../ui/message.js";
import { AGAIN, checkFile, checkVisible } from "./checks.js";
import { embed, isApart } from "./embed.js";
import { type GltfFile, pack, unpack } from "./glb.js";
import type { Given } from "./listen.js";

/** A file, with those that it names in it. */
export interface Source {
  name: string;
  file: GltfFile;
  /** The textures that it names and that were not given. */
  missing: string[];
}

export interface Asset extends Source {
  gltf: GLTF;
  /** What is not shown as the file has it. */
  notes: string[];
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
    // These come from code that met what no glTF file may hold, and their words would mean nothing to the user.
    const raw = error instanceof TypeError || error instanceof RangeError;
    throw new Error(`${name}: ${raw ? `some of its parts are missing or damaged; ${AGAIN}` : describeError(error)}`, {
      cause: error,
    });
  }
}

function whitePixel(): string {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1, height: 1 });
  canvas.getContext("2d")?.putImageData(new ImageData(Uint8ClampedArray.of(255, 255, 255, 255), 1), 0, 0);
  return canvas.toDataURL();
}

export function readSource({ file: chosen, path }: Given, others: readonly Given[]): Promise<Source> {
  return about(chosen.name, async () => {
    if (chosen.size > MOST_BYTES)
      throw new Error(`it is over the playground's limit of ${MOST_BYTES / 1e6} MB; use the sinew command`);
    const file = unpack(new Uint8Array(await chosen.arrayBuffer())),
      missing = await embed(file.json, path, others);
    await checkFile(file);
    return { name: chosen.name, file, missing };
  });
}

export async function fetchOwn(name: string): Promise<Response> {
  const response = await fetch(name).catch(() => undefined);
  if (!response?.ok) throw new Error(`The playground's own ${name} could not be loaded. Is its server still running?`);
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

/** Only what is shown has white in place of a missing texture. What is saved keeps the texture's name. */
function withWhite({ json, binary }: GltfFile): GltfFile {
  const images = json.images?.map((image) => (isApart(image) ? { ...image, uri: whitePixel() } : image));
  return { json: { ...json, images }, binary };
}

export function load(source: Source): Promise<Asset> {
  return about(source.name, async () => {
    const { name, file, missing } = source;
    let unreadable = 0;
    const loader = new GLTFLoader(new LoadingManager(undefined, undefined, () => unreadable++));
    loader.setDRACOLoader(draco).setKTX2Loader(ktx2).setMeshoptDecoder(MeshoptDecoder);
    if (file.json.extensions?.VRM ?? file.json.extensions?.VRMC_vrm)
      loader.register((parser) => new VRMLoaderPlugin(parser));
    const gltf = await loader.parseAsync(pack(withWhite(file)), "").catch((error: unknown) => {
      if (error instanceof TypeError || error instanceof RangeError) throw error;
      const reason = describeError(error).replace(/^THREE\.\w+: |\.$/g, "");
      throw new Error(`it could not be read (${reason}); ${AGAIN}`, { cause: error });
    });
    if (gltf.scenes.length === 0) throw new Error("it has no scene");
    const blank = checkVisible(gltf.scene);
    gltf.scene.traverse((part) =>
      Object.assign(part, { castShadow: true, receiveShadow: true, frustumCulled: !("isSkinnedMesh" in part) }),
    );
    const notes = [
      missing.length > 0 && `${name} is shown without ${missing.join(", ")}. Drop its textures here.`,
      unreadable > 0 && `${name} has textures that could not be read.`,
      blank.length > 0 &&
        `${name} has meshes with nothing to show, as a half-written file does: ${blank.slice(0, 5).join(", ")}.`,
    ];
    return { ...source, gltf, notes: notes.filter((note) => note !== false) };
  });
}
