// Sorts the files that the user gives into a model, a ground and rigs.
import { Builder, type RigFile } from "sinew-web";
import { find } from "../ui/dom.js";
import { readSource, type Source } from "./load.js";

export type Role = "model" | "ground" | "rig";

export interface Opened {
  model?: Source;
  ground?: Source;
  rigs: { name: string; bytes: Uint8Array; library: boolean }[];
}

const ENDINGS: Record<Role, string> = {
  model: ".glb,.gltf,.vrm,.bin,image/*",
  ground: ".glb,.gltf,.bin,image/*",
  rig: ".json,.jsonc",
};
const isRig = ({ name }: File): boolean => /\.jsonc?$/i.test(name);
const isCompanion = ({ name }: File): boolean => /\.(bin|png|jpe?g|webp|ktx2)$/i.test(name);
const MOST_RIG_BYTES = 20e6;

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

/** Without a role, a file with a skin or an animation is the model, and any other the ground. */
export async function openFiles(files: readonly File[], role?: Role): Promise<Opened> {
  const opened: Opened = { rigs: [] };
  const main = files.filter((file) => !isCompanion(file));
  for (const file of main.length > 0 ? main : files) {
    if (role === "rig" || isRig(file)) {
      opened.rigs.push(await readRig(file));
      continue;
    }
    const source = await readSource(file, files),
      { skins, animations } = source.file.json;
    opened[role ?? (skins?.length || animations?.length ? "model" : "ground")] = source;
  }
  return opened;
}

/** Hears of files from the Open buttons and from a drop. */
export function listenForFiles(receive: (files: File[], role?: Role) => void): void {
  const chooser = find("#chooser", HTMLInputElement),
    cover = find("#drop", HTMLElement);
  for (const role of ["model", "ground", "rig"] as const)
    find(`#open-${role}`, HTMLElement).onclick = () => {
      Object.assign(chooser, { accept: ENDINGS[role], value: "" });
      chooser.onchange = () => receive([...(chooser.files ?? [])], role);
      chooser.click();
    };
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    cover.hidden = false;
  });
  addEventListener("dragleave", (event) => (cover.hidden ||= event.relatedTarget === null));
  addEventListener("drop", (event) => {
    cover.hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    receive([...event.dataTransfer.files]);
  });
}
