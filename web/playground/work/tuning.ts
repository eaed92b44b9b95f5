// Changes to an actor's rig, and the way back from them.
import { type Actor, Builder, Character, type RigFile, type RigSource, type SettingValue } from "sinew-web/three";
import { isText } from "../ui/values.js";

/** What a spring's preset fills in, where the rig does not say otherwise. */
const PRESET_SETTINGS = ["damping", "elasticity", "gravity_multiply", "angle_limit", "center_weight"];

function rewritten(source: RigSource, change: (builder: Builder) => unknown): string {
  const builder = new Builder();
  try {
    change(builder.read(source));
    return builder.write();
  } finally {
    builder.dispose();
  }
}

/** A text, a list or a curve is read from the rig file, as `--set` would take it. */
function valueIn(character: Character, key: string): SettingValue | undefined {
  const { rig } = character,
    setting = rig.setting(key);
  if (!isText(setting)) return character.get(key);
  const value = rig.processors.find((processor) => key === `${processor.key}.${setting.name}`)?.file[setting.name];
  return typeof value === "string" ? value : value === undefined || value === null ? undefined : JSON.stringify(value);
}

export class Tuning {
  /** The scene's rig. */
  readonly own: string;
  /** What a reset goes back to: the scene's rig, or the one that was opened in its place. */
  #base: string;
  #defaults: Character;

  constructor(readonly actor: Actor) {
    this.own = this.#base = actor.saveRig();
    this.#defaults = new Character(actor.rig);
  }

  get base(): string {
    return this.#base;
  }

  get(key: string): SettingValue | undefined {
    return valueIn(this.actor.character, key);
  }

  /** Undefined too for a part that the user has added since. */
  defaultOf(key: string): SettingValue | undefined {
    try {
      return valueIn(this.#defaults, key);
    } catch {
      return undefined;
    }
  }

  set(key: string, value: SettingValue): void {
    if (this.actor.rig.setting(key).name !== "preset") {
      this.actor.set(key, value);
      return;
    }
    const keys = PRESET_SETTINGS.map((name) => key.replace(/preset$/, name));
    this.actor.edit((builder) => keys.reduce((same, each) => same.set(each, null), builder.set(key, value)));
    if (value === this.defaultOf(key)) for (const each of keys) this.#giveDefault(each);
  }

  /** The setting leaves the rig file if it can, so that a leg follows its walker again, and a spring its preset. */
  reset(key: string): void {
    const { live, required } = this.actor.rig.setting(key);
    if (!required && (live || this.defaultOf(key) === undefined)) this.actor.edit((builder) => builder.set(key, null));
    this.#giveDefault(key);
  }

  #giveDefault(key: string): void {
    const value = this.defaultOf(key);
    if (value !== undefined && String(value) !== String(this.get(key))) this.set(key, value);
  }

  /** With each set on or off as it is now. */
  save(): string {
    const file = JSON.parse(this.actor.saveRig(), (_, value: unknown) => value ?? undefined) as RigFile;
    return rewritten(file, (builder) => {
      for (const { name, active = true } of file.sets ?? []) {
        const { enabled } = this.actor.character.status(name);
        if (enabled !== active) builder.set(`${name}.active`, enabled);
      }
    });
  }

  /** If it is refused, nothing has changed. */
  open(source: RigSource, name?: string): void {
    this.actor.loadRig(source, name);
    this.#base = this.actor.saveRig();
    this.#defaults.dispose();
    this.#defaults = new Character(this.actor.rig);
  }

  addLibrary(source: RigSource, name: string): void {
    this.actor.edit((builder) => builder.load(source, "add", name));
    this.restore(
      this.save(),
      rewritten(this.#base, (builder) => builder.load(source, "add", name)),
    );
  }

  restore(rig: string, base: string): void {
    if (base !== this.#base) this.open(base);
    this.actor.loadRig(rig);
  }

  dispose(): void {
    this.#defaults.dispose();
  }
}
