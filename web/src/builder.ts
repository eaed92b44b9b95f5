import type { Pointer } from "./exports.js";
import { check, Copies, readText, toBytes, written } from "./memory.js";
import { callbacks, ERROR, wasm } from "./module.js";
import { Resource } from "./resource.js";
import type { SettingValue } from "./settings.js";
import type { Clip, Skeleton } from "./skeleton.js";

export interface ProcessorFile {
  type: string;
  name?: string;
  [setting: string]: unknown;
}
export interface SetFile {
  name: string;
  processors?: ProcessorFile[];
  [setting: string]: unknown;
}
/** A rig file, as docs/rig.schema.json describes it. */
export interface RigFile {
  version: number;
  sets?: SetFile[];
  [member: string]: unknown;
}

/** A rig or library file: its text, its bytes in UTF-8 or UTF-16, or its content. */
export type RigSource = string | Uint8Array | RigFile;

const VERDICTS = ["sound", "doubtful", "broken"] as const;

export interface Finding {
  /** A processor's key, a set's name, "tags" and so on. */
  subject: string;
  verdict: (typeof VERDICTS)[number];
  message: string;
}

function bytesOf(source: RigSource): Uint8Array {
  return toBytes(typeof source === "string" || source instanceof Uint8Array ? source : JSON.stringify(source));
}

/** A rig file in memory. */
export class Builder extends Resource {
  readonly #clips: Clip[] = [];

  constructor() {
    super(check(wasm.sinew_builder_create(0, ERROR)));
  }

  #change(call: (copies: Copies) => number): this {
    Copies.during((copies) => check(call(copies)));
    return this;
  }

  /** Adds a rig or library to what is there. `name` stands for it in errors. */
  read(source: RigSource, name = "the rig"): this {
    const bytes = bytesOf(source);
    return this.#change((copies) =>
      wasm.sinew_builder_read(this.pointer, copies.array(bytes), bytes.length, copies.text(name), ERROR),
    );
  }

  /** Takes a library's sets, after those that are there or in their place. */
  load(source: RigSource, mode: "add" | "override" = "add", name = "the library"): this {
    const bytes = bytesOf(source);
    return this.#change((copies) =>
      wasm.sinew_builder_load(
        this.pointer,
        copies.array(bytes),
        bytes.length,
        copies.text(name),
        mode === "add" ? 0 : 1,
        ERROR,
      ),
    );
  }

  /** Adds an avatar's tags, colliders, constraints and springs from its glTF JSON. Joint N must be node N. */
  readVrm(skeleton: Skeleton, json: string, name = "the avatar"): this {
    const bytes = toBytes(json);
    return this.#change((copies) =>
      wasm.sinew_builder_read_vrm(
        this.pointer,
        skeleton.pointer,
        copies.array(bytes),
        bytes.length,
        copies.text(name),
        ERROR,
      ),
    );
  }

  /** Adds what suits the skeleton, as `sinew rig` does: tags, a walker and springs. */
  propose(skeleton: Skeleton): this {
    return this.#change(() => wasm.sinew_builder_propose(this.pointer, skeleton.pointer, ERROR));
  }

  /** Names a clip, for a walker's `styles`. The builder keeps it alive, and a rig keeps only what it needs. */
  addClip(name: string, clip: Clip): this {
    this.#change((copies) => wasm.sinew_builder_add_clip(this.pointer, copies.text(name), clip.pointer, ERROR));
    clip.hold();
    this.#clips.push(clip);
    return this;
  }

  /** Adds a processor, making the set if it is new. */
  add(set: string, type: string, name = type): this {
    return this.#change((copies) =>
      wasm.sinew_builder_add(this.pointer, copies.text(set), copies.text(type), copies.text(name), ERROR),
    );
  }

  /** `key` is set[.processor[.part]].setting, or a unique ending of that. A string is read as `--set` reads it. */
  set(key: string, value: SettingValue | object | null): this {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return this.#change((copies) => wasm.sinew_builder_set(this.pointer, copies.text(key), copies.text(text), ERROR));
  }

  /** Removes sets: one name, or several with commas between. */
  remove(sets: string): this {
    return this.#change((copies) => wasm.sinew_builder_remove(this.pointer, copies.text(sets), ERROR));
  }

  /** A finding for each processor, as `sinew verify` prints. */
  verify(skeleton: Skeleton): Finding[] {
    const findings: Finding[] = [];
    callbacks.report = (_, subject, verdict, message): number =>
      findings.push({
        subject: readText(subject),
        verdict: VERDICTS[verdict],
        message: message ? readText(message) : "",
      });
    const sound = wasm.web_verify(this.pointer, skeleton.pointer, ERROR);
    if (!findings.some(({ verdict }) => verdict === "broken")) check(sound);
    return findings;
  }

  /** The rig file's text. */
  write(): string {
    return written((buffer, capacity) => wasm.sinew_builder_write(this.pointer, buffer, capacity));
  }

  protected destroy(pointer: Pointer): void {
    wasm.sinew_builder_destroy(pointer);
    for (const clip of this.#clips) clip.release();
  }
}
