// Sorts the files that the user gives into a model, a ground and rigs.
import { Builder, type RigFile } from "sinew-web";
import { describeError } from "../ui/message.js";
import { embed } from "./embed.js";
import { hasOwnGround } from "./glb.js";
import type { Given } from "./listen.js";
import { readSource, type Source } from "./load.js";

export type Role = "model" | "ground" | "rig";

/** The user's files. */
export interface Own {
  model?: Source;
  ground?: Source;
  groundScale?: number;
}

export interface Opened extends Own {
  rigs: { name: string; bytes: Uint8Array; library: boolean }[];
  /** Textures that came alone, for a file that is open already. */
  textures: Given[];
  /** What was left out. */
  notes: string[];
}

const isRig = ({ path }: Given): boolean => /\.jsonc?$/i.test(path);
const isGltf = ({ path }: Given): boolean => /\.(glb|gltf|vrm)$/i.test(path);
const isCompanion = ({ path }: Given): boolean => /\.(bin|png|jpe?g|webp|avif|ktx2)$/i.test(path);
const inFolder = ({ path, file }: Given): boolean => path !== file.name;
const MOST_RIG_BYTES = 20e6,
  MOST_NAMED = 5;

/** A library has sets alone, and all of them wait to be enabled. */
async function readRig(file: File): Promise<Opened["rigs"][number]> {
  if (file.size > MOST_RIG_BYTES) throw new Error(`${file.name}: it is too large to be a rig file`);
  const bytes = new Uint8Array(await file.arrayBuffer()),
    builder = new Builder();
  try {
    const { sets = [], tags } = JSON.parse(builder.read(bytes, file.name).write()) as RigFile;
    return {
      name: file.name,
      bytes,
      library: !tags && sets.length > 0 && sets.every(({ active }) => active === false),
    };
  } finally {
    builder.dispose();
  }
}

function roleOf({ file: { json } }: Source): "model" | "ground" {
  const avatar = json.extensions?.VRM ?? json.extensions?.VRMC_vrm;
  return avatar || json.skins?.length || json.animations?.length ? "model" : "ground";
}

/** Without a role, an avatar or a file with a skin or an animation is the model, and any other the ground. */
export async function openFiles(given: readonly Given[], role?: Role): Promise<Opened> {
  const opened: Opened = { rigs: [], textures: [], notes: [] };
  const main = given.filter((each) => role === "rig" || !isCompanion(each));
  if (main.length === 0 && given.length > 0) return { ...opened, textures: [...given] };
  const unused: string[] = [];
  for (const each of main) {
    try {
      if (role === "rig" || isRig(each)) opened.rigs.push(await readRig(each.file));
      else if ((main.some(isGltf) || inFolder(each)) && !isGltf(each)) unused.push(each.path);
      else if (opened.model && opened.ground) unused.push(each.path);
      else {
        const source = await readSource(each, given),
          place = role ?? roleOf(source);
        if (opened[place]) unused.push(each.path);
        opened[place] ??= source;
      }
    } catch (error) {
      // A folder holds much that is not meant for the playground.
      if (!inFolder(each) || main.length === 1) throw error;
      opened.notes.push(`Left out ${describeError(error)}`);
    }
  }
  if (!opened.model && !opened.ground && opened.rigs.length === 0)
    throw new Error(["The folder has no .glb, .gltf or .vrm file that can be opened.", ...opened.notes].join("\n"));
  const more = unused.length > MOST_NAMED ? ` and ${unused.length - MOST_NAMED} more` : "";
  if (unused.length > 0)
    opened.notes.push(
      `Left out ${unused.slice(0, MOST_NAMED).join(", ")}${more}: one model and one ground are shown, from glTF or VRM files.`,
    );
  return opened;
}

async function withTextures(source: Source | undefined, textures: readonly Given[]): Promise<Source | undefined> {
  if (!source?.missing.length) return source;
  const json = structuredClone(source.file.json),
    missing = await embed(json, "", textures);
  return missing.length < source.missing.length ? { ...source, file: { ...source.file, json }, missing } : source;
}

/** `own` itself if nothing in it changes. */
export async function withOpened(own: Own, { model, ground, textures }: Opened): Promise<Own> {
  if (textures.length > 0) {
    const next = {
      ...own,
      model: await withTextures(own.model, textures),
      ground: await withTextures(own.ground, textures),
    };
    if (next.model !== own.model || next.ground !== own.ground) return next;
    throw new Error(`${textures[0].file.name}: no open file lacks it; drop it together with its .gltf file`);
  }
  if (!ground) return model ? { ...own, model } : own;
  // A baked file that brings its ground has no use for another, so that goes with the built-in creature.
  return { model: model ?? (own.model && hasOwnGround(own.model.file.json) ? undefined : own.model), ground };
}
