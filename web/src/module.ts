// Loads sinew.wasm, which all of a page's characters share.
import type { Exports, Flag, Pointer } from "./exports.js";
import { readWasm, type WasmSource } from "./locate.js";
import { ERROR as ERROR_LAYOUT, MOST_BYTES } from "./structs.js";
import { SinewError } from "./types.js";

type Callback = (...values: number[]) => Flag;

/** What C calls back, by name. The files that need a callback put it here. */
export const callbacks: Partial<Record<"report" | "cast" | "nearest" | "place", Callback>> = {};

export let wasm = new Proxy({} as Exports, {
  get(): never {
    throw new SinewError("Sinew is not loaded yet; await init() first");
  },
});

/** Room for a SinewError, and for the small structs of one call. */
export let ERROR: Pointer = 0,
  FIRST: Pointer = 0,
  SECOND: Pointer = 0;

let loading: Promise<void> | undefined;

async function load(source?: WasmSource): Promise<void> {
  const bytes = await readWasm(source);
  const forward =
    (name: keyof typeof callbacks) =>
    (a: number, b: number, c: number, d: number): Flag =>
      callbacks[name]?.(a, b, c, d) ?? 0;
  const host = {
    report: forward("report"),
    cast: forward("cast"),
    nearest: forward("nearest"),
    place: forward("place"),
  };
  const { instance } = await WebAssembly.instantiate(bytes, { host });
  wasm = instance.exports as unknown as Exports;
  ERROR = wasm.malloc(ERROR_LAYOUT.bytes + 2 * MOST_BYTES);
  FIRST = ERROR + ERROR_LAYOUT.bytes;
  SECOND = FIRST + MOST_BYTES;
}

/** Loads the WebAssembly module, once. It is found beside this file unless `source` gives it or the lite one. */
export function init(source?: WasmSource): Promise<void> {
  loading ??= load(source).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
