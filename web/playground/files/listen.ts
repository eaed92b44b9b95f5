// Hears of files from the Open buttons, and from a drop of files or folders.
import { find } from "../ui/dom.js";
import type { Role } from "./open.js";

export interface Given {
  file: File;
  /** From the folder that was dropped, or else only its name. */
  path: string;
}

const ENDINGS: Record<Role, string> = {
  model: ".glb,.gltf,.vrm,.bin,image/*",
  ground: ".glb,.gltf,.bin,image/*",
  rig: ".json,.jsonc",
};
const MOST_FILES = 5000;

const loose = (file: File): Given => ({ file, path: file.name });

async function gather(entry: FileSystemEntry, found: Given[]): Promise<void> {
  if (found.length >= MOST_FILES)
    throw new Error(`That is over ${MOST_FILES} files; drop only the model's own folder.`);
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push({ file, path: entry.fullPath.slice(1) });
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder comes in batches, of which the last is empty.
  for (let batch; (batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader))).length > 0;)
    for (const child of batch) if (!child.name.startsWith(".")) await gather(child, found);
}

async function dropped(transfer: DataTransfer): Promise<Given[]> {
  // The items are gone after the first await.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found: Given[] = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await gather(entry, found);
    else if (file) found.push(loose(file));
  }
  return found;
}

export function listenForFiles(receive: (given: Promise<Given[]>, role?: Role) => void): void {
  const chooser = find("#chooser", HTMLInputElement),
    cover = find("#drop", HTMLElement);
  for (const role of ["model", "ground", "rig"] as const)
    find(`#open-${role}`, HTMLElement).onclick = () => {
      Object.assign(chooser, { accept: ENDINGS[role], value: "" });
      chooser.onchange = () => receive(Promise.resolve([...(chooser.files ?? [])].map(loose)), role);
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
    receive(dropped(event.dataTransfer));
  });
}
