// Settings' values as people read and type them.
import type { Setting, SettingValue } from "sinew-web";

export function isText({ type, list }: Setting): boolean {
  return list || !["number", "integer", "switch", "choice", "vector", "rotation"].includes(type);
}

export function spell(value: SettingValue | undefined): string {
  if (typeof value === "object") return value.map(spell).join(", ");
  if (typeof value === "boolean") return value ? "on" : "off";
  return typeof value === "number" ? String(Number(value.toPrecision(4))) : (value ?? "");
}

/** A comma is a decimal point, unless it might part thousands. */
export function parseNumber(typed: string, { name, words }: Pick<Setting, "name" | "words">): number {
  const text = typed.trim().replace("−", "-");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text))
    throw new Error(
      `${name}: “${text}” could be ${text.replace(",", "")} or ${text.replace(",", ".")}; write one of those`,
    );
  if (/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text)) return Number(text.replace(",", "."));
  throw new Error(`${name}: “${text}” is not a number${words.map((word) => `, nor “${word}”`).join("")}`);
}
