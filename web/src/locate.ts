// Finds and reads sinew.wasm.
import { SinewError } from "./types.js";

/** Its address, as Vite's `?url` gives it; in Node, its path; or its bytes. */
export type WasmSource = string | URL | BufferSource;

const CURE = "serve the package's sinew.wasm, and give init() its URL";
/** Where Vite's development server keeps its bundled copy of a package. The group is the site's base. */
const VITE_BUNDLE = /^(.*?\/)(?:@fs|node_modules)\/.*\/deps\/sinew\.wasm$/;

/** From a variable, so that a bundler leaves it alone. */
const importUnbundled = (name: string): Promise<unknown> => import(/* @vite-ignore */ /* webpackIgnore: true */ name);

async function besideThisFile(): Promise<URL | string> {
  const url = new URL("./sinew.wasm", import.meta.url);
  // Before version 8, Vite copies a package's scripts and leaves its other files behind. It can still say where.
  const base = VITE_BUNDLE.exec(url.href)?.[1];
  if (base === undefined) return url;
  return ((await importUnbundled(`${base}@id/sinew-web/sinew.wasm?import&url`)) as { default: string }).default;
}

async function readFile(path: string | URL): Promise<BufferSource> {
  const files = (await importUnbundled("node:fs/promises")) as { readFile(path: string | URL): Promise<BufferSource> };
  return files.readFile(path);
}

async function download(address: string | URL): Promise<BufferSource> {
  const text = String(address);
  if (text.startsWith("file:")) return readFile(new URL(text));
  if (!("location" in globalThis) && !/^\w\w+:/.test(text)) return readFile(text);
  const response = await fetch(address);
  if (!response.ok) throw new Error(`status ${response.status}`);
  if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("a page came in its place");
  return response.arrayBuffer();
}

export async function readWasm(source?: WasmSource): Promise<BufferSource> {
  const found = source ?? (await besideThisFile());
  if (typeof found !== "string" && !(found instanceof URL)) return found;
  return download(found).catch((cause: unknown) => {
    throw new SinewError(`${String(found)} is not being served (${(cause as Error).message}); ${CURE}`, { cause });
  });
}
