// The settings tables, and a setting's value as a rig file has it.
import { written } from "./memory.js";
import { wasm } from "./module.js";
import { SinewError } from "./types.js";

/** A number, a switch, a word such as "auto", a name, or the numbers of a vector or a rotation. */
export type SettingValue = number | boolean | string | readonly number[];

export interface Setting {
  name: string;
  type:
    | "number"
    | "integer"
    | "switch"
    | "choice"
    | "vector"
    | "rotation"
    | "text"
    | "joint"
    | "target"
    | "parameter"
    | "curve"
    | "object"
    | "other";
  unit: string;
  min?: number;
  max?: number;
  default: SettingValue | null;
  /** A choice's values, or what a number takes in place of a number. */
  words: string[];
  list: boolean;
  required: boolean;
  /** It can change while a character runs; the others need a new rig. */
  live: boolean;
  /** A leg, goal or joint can override it. */
  per_part: boolean;
  part_only: boolean;
  /** One of the few that matter most. */
  main: boolean;
  meaning: string;
  table?: SettingTable;
}

export interface SettingTable {
  name: string;
  summary: string;
  /** Whether `name` is a type of processor. */
  processor: boolean;
  settings: Setting[];
}

let tables: SettingTable[] | undefined;

/** Every setting, by table: "set", "processor", each type of processor, and so on. */
export function describeSettings(): readonly SettingTable[] {
  return (tables ??= JSON.parse(
    written((buffer, capacity) => wasm.sinew_settings_describe(buffer, capacity)),
  ) as SettingTable[]);
}

export function settingsOf(table: string): readonly Setting[] {
  return describeSettings().find(({ name }) => name === table)?.settings ?? [];
}

/** SINEW_WORD(0). */
const WORD = Math.fround(1e30);

/** Stores the floats that sinew_character_set takes, and returns how many they are. */
export function encodeSetting(setting: Setting, value: SettingValue, floats: Float32Array): number {
  if (typeof value === "object") {
    for (let i = 0; i < value.length && i < floats.length; i++) floats[i] = value[i];
    return value.length;
  }
  const word = typeof value === "string" ? setting.words.indexOf(value) : 0;
  if (word < 0) {
    const words = setting.words.length > 0 ? `; its words are ${setting.words.join(", ")}` : "";
    throw new SinewError(`${setting.name} does not take the text "${value}"${words}`);
  }
  floats[0] = typeof value !== "string" ? Number(value) : setting.type === "choice" ? word : WORD * (word + 1);
  return 1;
}

/** The shortest decimal that is the same float, so that 0.1 comes back as 0.1. */
function tidy(float: number): number {
  for (let digits = 6; digits < 9; digits++) {
    const shorter = Number(float.toPrecision(digits));
    if (Math.fround(shorter) === float) return shorter;
  }
  return float;
}

export function decodeSetting(setting: Setting, floats: Float32Array): SettingValue | undefined {
  if (floats.length !== 1) return floats.length > 0 ? Array.from(floats, tidy) : undefined;
  const value = floats[0];
  if (setting.type === "switch") return value !== 0;
  if (setting.type === "choice") return setting.words[value];
  return value >= WORD ? setting.words[Math.round(value / WORD) - 1] : tidy(value);
}
