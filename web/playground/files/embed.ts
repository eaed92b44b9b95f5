// Puts the buffers and textures that a glTF file names into it, so that loading it asks nothing of any server.
import { dataUri, type GltfJson } from "./glb.js";
import type { Given } from "./listen.js";

export const isApart = (item: { uri?: string }): item is { uri: string } =>
  item.uri !== undefined && !item.uri.startsWith("data:");

function decoded(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

/** From the file's name outwards. Exporters are careless of case, and macOS composes accents in its own way. */
const stepsOf = (path: string): string[] => path.normalize().toLowerCase().split(/[\\/]/).reverse();

/** Of the files with the right name, the one whose folders agree best. */
function findNamed(uri: string, from: string, others: readonly Given[]): File | undefined {
  let best: File | undefined,
    most = 0;
  for (const spelling of [decoded(uri), uri]) {
    const wanted = [...stepsOf(spelling).filter((step) => !/^\.*$/.test(step)), ...stepsOf(from).slice(1)];
    for (const { file, path } of others) {
      const differs = [...stepsOf(path), undefined].findIndex((step, index) => !step || step !== wanted[index]);
      if (differs > most) [best, most] = [file, differs];
    }
  }
  return best;
}

/** Returns the textures that are not among `others`. They keep their names, so a saved file still finds them. */
export async function embed(json: GltfJson, from: string, others: readonly Given[]): Promise<string[]> {
  const missing = new Set<string>(),
    { buffers = [], images = [] } = json;
  for (const item of [...buffers, ...images].filter(isApart) as { uri: string }[]) {
    const file = findNamed(item.uri, from, others);
    if (file) item.uri = await dataUri(file);
    else if (images.includes(item)) missing.add(decoded(item.uri));
    else throw new Error(`it needs "${decoded(item.uri)}"; drop both files together, or export one .glb`);
  }
  return [...missing];
}
