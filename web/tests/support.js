import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = process.env.SINEW_BUILD ?? join(ROOT, "build");
export const MODELS = join(ROOT, "build-web/models");
export const ASSETS = join(process.env.SINEW_SHARED ?? join(ROOT, "../shared"), "assets");
/** The options of a test that needs the sample models. */
export const NEEDS_ASSETS = { skip: !existsSync(ASSETS) && "needs the test material in ../shared" };

export const sinew = (...words) => execFileSync(join(BUILD, "sinew"), words, { encoding: "utf8", stdio: "pipe" });

/** The first code under a heading of docs/web.md. */
export function example(heading) {
  const page = readFileSync(join(ROOT, "docs/web.md"), "utf8");
  return /```jsx?\n(.*?)```/s.exec(page.slice(page.indexOf(`## ${heading}\n`)))[1];
}

export const worldOf = (object) => object.getWorldPosition(new Vector3());

export function run(seconds, frame) {
  for (let i = 0; i < 60 * seconds; i++) frame(1 / 60);
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "sinew-web-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Without textures, which Node cannot decode. */
export function loadGltf(path, ...plugins) {
  const loader = new GLTFLoader().register((parser) => {
    parser.loadTextureImage = async () => null;
    return { name: "no textures" };
  });
  for (const plugin of plugins) loader.register(plugin);
  return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
}
