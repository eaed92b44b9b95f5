import type { Builder, ProcessorFile, RigFile } from "./builder.js";
import type { Pointer } from "./exports.js";
import { check, Copies, readText } from "./memory.js";
import { ERROR, wasm } from "./module.js";
import { Resource } from "./resource.js";
import { type Setting, settingsOf } from "./settings.js";
import type { Skeleton } from "./skeleton.js";
import { SinewError } from "./types.js";

const KINDS = ["joint", "set", "processor", "setting", "target", "parameter"] as const;
export type Kind = (typeof KINDS)[number];

export interface Processor {
  /** set.name */
  readonly key: string;
  readonly set: string;
  readonly name: string;
  readonly type: string;
  /** Its entry in the rig file. */
  readonly file: Readonly<ProcessorFile>;
}

/** A builder's rig, compiled for a skeleton. It is immutable, so characters share it. */
export class Rig extends Resource {
  /** The rig file that it was made from. */
  readonly text: string;
  /** In the file's order. */
  readonly processors: readonly Processor[];
  /** What is odd about the rig but obeyed. */
  readonly warnings: readonly string[];
  /** @internal */
  readonly scratchSize: number;
  readonly #ids = KINDS.map(() => new Map<string, number>());
  readonly #settings = new Map<number, Setting>();

  constructor(
    builder: Builder,
    readonly skeleton: Skeleton,
  ) {
    super(check(wasm.sinew_rig_create(builder.pointer, skeleton.pointer, ERROR)), skeleton);
    this.scratchSize = wasm.sinew_rig_scratch_size(this.pointer);
    this.text = builder.write();
    this.processors = ((JSON.parse(this.text) as RigFile).sets ?? []).flatMap((set) =>
      (set.processors ?? []).map((file) => {
        const name = file.name ?? file.type;
        return { key: `${set.name}.${name}`, set: set.name, name, type: file.type, file };
      }),
    );
    const warnings: string[] = [];
    for (let text; (text = wasm.sinew_rig_warning(this.pointer, warnings.length));) warnings.push(readText(text));
    this.warnings = warnings;
  }

  /** The names of a kind of thing, by id. */
  names(kind: Kind): string[] {
    const length = wasm.sinew_rig_count(this.pointer, KINDS.indexOf(kind));
    return Array.from({ length }, (_, id) => this.name(kind, id));
  }

  name(kind: Kind, id: number): string {
    const name = wasm.sinew_rig_name(this.pointer, KINDS.indexOf(kind), id);
    return name ? readText(name) : "";
  }

  /** An id, by a joint's "#12", tag or name, or by a unique ending of a key. It is remembered, so asking again is cheap. */
  find(kind: Kind, name: string): number {
    return this.#ids[KINDS.indexOf(kind)].get(name) ?? this.#search(KINDS.indexOf(kind), name);
  }

  #search(kind: number, name: string): number {
    const id = Copies.during((copies) => wasm.sinew_rig_find(this.pointer, kind, copies.text(name), ERROR));
    check(id + 1);
    this.#ids[kind].set(name, id);
    return id;
  }

  /** The targets that a set uses. */
  targetsOf(set: string): string[] {
    const names: string[] = [];
    for (let id; (id = wasm.sinew_rig_target_of_set(this.pointer, this.find("set", set), names.length)) >= 0;)
      names.push(this.name("target", id));
    return names;
  }

  /** The row of the settings tables that a key stands for. */
  setting(key: string): Setting {
    const id = this.find("setting", key);
    return this.#settings.get(id) ?? this.#describe(id);
  }

  #describe(id: number): Setting {
    const key = this.name("setting", id);
    const name = key.slice(key.lastIndexOf(".") + 1),
      owner = key.slice(0, key.lastIndexOf("."));
    // Names may have dots in them, so the longest match is the processor.
    const processor = this.processors
      .filter((each) => `${owner}.`.startsWith(`${each.key}.`))
      .sort((a, b) => b.key.length - a.key.length)
      .at(0);
    const own = processor ? settingsOf(processor.type) : settingsOf("set");
    const rows = processor?.key === owner ? [...settingsOf("processor"), ...own] : own;
    const setting = rows.find((row) => row.name === name);
    if (!setting) throw new SinewError(`no table has the setting ${key}`);
    this.#settings.set(id, setting);
    return setting;
  }

  protected destroy(pointer: Pointer): void {
    wasm.sinew_rig_destroy(pointer);
  }
}
