import type { Pointer } from "./exports.js";
import { SinewError } from "./types.js";

/** Something in WebAssembly's memory. It is freed once it is disposed and nothing else uses it, so any order will do. */
export abstract class Resource {
  #pointer: Pointer;
  #holders = 1;
  #disposed = false;
  readonly #needs: Resource | undefined;

  protected constructor(pointer: Pointer, needs?: Resource) {
    this.#pointer = pointer;
    this.#needs = needs;
    needs?.hold();
  }

  /** @internal */
  get pointer(): Pointer {
    if (this.#pointer === 0) throw new SinewError(`this ${this.constructor.name} has been disposed`);
    return this.#pointer;
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    this.release();
  }

  /** @internal Keeps it until a matching `release`. */
  hold(): void {
    this.#holders++;
  }

  /** @internal */
  release(): void {
    if (--this.#holders > 0) return;
    this.destroy(this.#pointer);
    this.#pointer = 0;
    this.#needs?.release();
  }

  protected abstract destroy(pointer: Pointer): void;
}
