import type { Character } from "./character.js";
import type { Pointer } from "./exports.js";
import { allocate, Floats } from "./memory.js";
import { wasm } from "./module.js";

export const LINE_KINDS = ["bone", "goal", "pole", "limit", "collider", "foothold", "probe", "gate"] as const;
export type LineKind = (typeof LINE_KINDS)[number];
/** Floats for each line: both ends in world space, then an index into LINE_KINDS. */
export const LINE_FLOATS = 7;

let lines = new Floats(0, 0);

function draw(character: Character, into: Pointer, capacity: number): number {
  return wasm.web_draw(character.pointer, character.buffers.matrices.pointer, into, capacity);
}

/** Draws the running processors as lines, and returns how many. They are at the start of drawnLines(). */
export function drawLines(character: Character): number {
  const count = draw(character, lines.pointer, lines.length / LINE_FLOATS);
  if (count * LINE_FLOATS <= lines.length) return count;
  const larger = new Floats(allocate(4 * 2 * count * LINE_FLOATS), 2 * count * LINE_FLOATS);
  wasm.free(lines.pointer);
  lines = larger;
  return draw(character, lines.pointer, count);
}

/** Valid until the next call of Sinew. */
export function drawnLines(): Float32Array {
  return lines.view;
}
