// Reading and writing the module's memory.
import type { Pointer } from "./exports.js";
import { ERROR, wasm } from "./module.js";
import { ERROR as ERROR_LAYOUT, PLACEMENT } from "./structs.js";
import { type Placement, type Rotation, SinewError, type Vector } from "./types.js";

let bytes = new Uint8Array(0);
let data = new DataView(bytes.buffer);

/** Growth empties every view of the memory, so ask again after any call that allocates. */
export function heap(): DataView {
  if (bytes.length === 0) {
    bytes = new Uint8Array(wasm.memory.buffer);
    data = new DataView(wasm.memory.buffer);
  }
  return data;
}

export function heapBytes(): Uint8Array {
  heap();
  return bytes;
}

/** Zeroed, and aligned for any struct. */
export function allocate(size: number): Pointer {
  const pointer = size < 2 ** 31 ? wasm.malloc(Math.max(size, 1)) : 0;
  if (pointer === 0) throw new SinewError(`out of memory: ${size} more bytes were needed`);
  heapBytes().fill(0, pointer, pointer + size);
  return pointer;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function readText(pointer: Pointer): string {
  const all = heapBytes();
  return decoder.decode(all.subarray(pointer, all.indexOf(0, pointer)));
}

export function toBytes(text: string | Uint8Array): Uint8Array {
  return typeof text === "string" ? encoder.encode(text) : text;
}

/** Throws the last call's error when its result is NULL or false. */
export function check(result: number): number {
  if (result === 0) throw new SinewError(readText(ERROR + ERROR_LAYOUT.message));
  return result;
}

/** Copies of a call's arguments. */
export class Copies {
  readonly #pointers: Pointer[] = [];

  room(size: number): Pointer {
    const pointer = allocate(size);
    this.#pointers.push(pointer);
    return pointer;
  }

  array(array: ArrayBufferView): Pointer {
    const pointer = this.room(array.byteLength + 1);
    heapBytes().set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), pointer);
    return pointer;
  }

  text(text: string): Pointer {
    return this.array(encoder.encode(text));
  }

  /** The copies last until `work` returns. */
  static during<Result>(work: (copies: Copies) => Result): Result {
    const copies = new Copies();
    try {
      return work(copies);
    } finally {
      for (const pointer of copies.#pointers) wasm.free(pointer);
    }
  }
}

/** The text of a function that writes as snprintf does. */
export function written(write: (buffer: Pointer, capacity: number) => number): string {
  return Copies.during((copies) => {
    const capacity = write(0, 0) + 1;
    const buffer = copies.room(capacity);
    write(buffer, capacity);
    return readText(buffer);
  });
}

/** Floats in the module's memory, whose view survives its growth. */
export class Floats {
  #view = new Float32Array(0);

  constructor(
    readonly pointer: Pointer,
    readonly length: number,
  ) {}

  get view(): Float32Array {
    if (this.#view.length !== this.length) this.#view = new Float32Array(wasm.memory.buffer, this.pointer, this.length);
    return this.#view;
  }
}

export function putInt(at: Pointer, value: number): void {
  heap().setInt32(at, value, true);
}

export function getInt(at: Pointer): number {
  return heap().getInt32(at, true);
}

export function putVector(at: Pointer, value: Readonly<Vector>): Pointer {
  const view = heap();
  view.setFloat32(at, value.x, true);
  view.setFloat32(at + 4, value.y, true);
  view.setFloat32(at + 8, value.z, true);
  return at;
}

export function getVector(at: Pointer, result: Vector): void {
  const view = heap();
  result.x = view.getFloat32(at, true);
  result.y = view.getFloat32(at + 4, true);
  result.z = view.getFloat32(at + 8, true);
}

export function putPoint(at: Pointer, value: Readonly<Vector>): Pointer {
  const view = heap();
  view.setFloat64(at, value.x, true);
  view.setFloat64(at + 8, value.y, true);
  view.setFloat64(at + 16, value.z, true);
  return at;
}

export function getPoint(at: Pointer, result: Vector): void {
  const view = heap();
  result.x = view.getFloat64(at, true);
  result.y = view.getFloat64(at + 8, true);
  result.z = view.getFloat64(at + 16, true);
}

export function putRotation(at: Pointer, value: Readonly<Rotation>): Pointer {
  const view = heap();
  view.setFloat32(at, value.x, true);
  view.setFloat32(at + 4, value.y, true);
  view.setFloat32(at + 8, value.z, true);
  view.setFloat32(at + 12, value.w, true);
  return at;
}

export function getRotation(at: Pointer, result: Rotation): void {
  const view = heap();
  result.x = view.getFloat32(at, true);
  result.y = view.getFloat32(at + 4, true);
  result.z = view.getFloat32(at + 8, true);
  result.w = view.getFloat32(at + 12, true);
}

export function putPlacement(at: Pointer, value: Readonly<Placement>): Pointer {
  putPoint(at, value.position);
  putRotation(at + PLACEMENT.rotation, value.rotation);
  heap().setFloat32(at + PLACEMENT.scale, value.scale, true);
  return at;
}

export function getPlacement(at: Pointer, result: Placement): void {
  getPoint(at, result.position);
  getRotation(at + PLACEMENT.rotation, result.rotation);
  result.scale = heap().getFloat32(at + PLACEMENT.scale, true);
}
