// A control for one row of the settings tables.
import type { Setting, SettingValue } from "sinew-web";
import { element } from "./dom.js";
import { describeError, tell } from "./message.js";

export interface Binding {
  read(): SettingValue | undefined;
  write(value: SettingValue): void;
  /** The character's size, for sliders of lengths. */
  size: number;
}

interface Control {
  /** The first is the one that the label names. */
  inputs: HTMLElement[];
  show(value: SettingValue | undefined): void;
}

type Commit = (value: SettingValue) => void;

const spell = (value: SettingValue | undefined): string =>
  typeof value === "number" ? String(Number(value.toPrecision(4))) : String(value ?? "");

/** The tables give what is legal, which for a slider is often far more than is useful. */
function usefulRange({ min = 0, max = 1, unit, default: initial }: Setting, binding: Binding): [number, number] {
  if (max - min <= 2) return [min, max];
  const { size } = binding;
  const typical = Math.max(
    ...[initial, binding.read()].map((value) => (typeof value === "number" ? 3 * Math.abs(value) : 0)),
  );
  let extent = typical || 3;
  if (unit === "degrees") extent = min < 0 ? 180 : 360;
  else if (unit === "degrees/s") extent = Math.max(typical, 720);
  else if (unit.includes("units")) extent = Math.max(typical, size * (unit.includes("/") ? 5 : 0.3));
  else if (unit.endsWith("lengths") || unit === "s") extent = Math.max(typical, 1.5);
  return [Math.max(min, -extent), Math.min(max, extent)];
}

function numberControl(setting: Setting, commit: Commit, binding: Binding): Control {
  const [min, max] = usefulRange(setting, binding);
  const step = setting.type === "integer" ? 1 : 10 ** Math.floor(Math.log10((max - min) / 100));
  const slider = element("input", {
    type: "range",
    min: String(Math.ceil(min / step) * step),
    max: String(max),
    step: String(step),
    ariaLabel: `${setting.name} slider`,
  });
  const field = element("input", { type: "text", spellcheck: false });
  slider.addEventListener(setting.live ? "input" : "change", () => commit(slider.valueAsNumber));
  field.onchange = () => {
    const text = field.value.trim().replace(",", ".");
    commit(text === "" ? (setting.default ?? 0) : Number.isNaN(Number(text)) ? text : Number(text));
  };
  return {
    inputs: [field, slider],
    show(value) {
      field.value = spell(value);
      slider.valueAsNumber = typeof value === "number" ? value : min;
      slider.style.setProperty("--filled", `${(100 * (slider.valueAsNumber - min)) / (max - min)}%`);
    },
  };
}

function switchControl(commit: Commit): Control {
  const input = element("input", { type: "checkbox", role: "switch", onchange: () => commit(input.checked) });
  return { inputs: [input], show: (value) => (input.checked = value === true) };
}

function choiceControl({ words }: Setting, commit: Commit): Control {
  const select = element(
    "select",
    { onchange: () => commit(select.value) },
    ...words.map((word) => element("option", {}, word)),
  );
  return { inputs: [select], show: (value) => (select.value = spell(value)) };
}

function vectorControl({ name, type }: Setting, commit: Commit): Control {
  const axes = type === "vector" ? ["x", "y", "z"] : ["x", "y", "z", "w"];
  const onchange = (): void => commit(inputs.map((input) => Number(input.value)));
  const inputs: HTMLInputElement[] = axes.map((axis) =>
    element("input", { type: "number", step: "any", ariaLabel: `${name} ${axis}`, onchange }),
  );
  return {
    inputs,
    show: (value) => inputs.forEach((input, i) => (input.value = spell(typeof value === "object" ? value[i] : 0))),
  };
}

/** Takes what `--set` does. Emptied, it removes the setting. */
function textControl(commit: Commit): Control {
  const input = element("input", {
    type: "text",
    placeholder: "none",
    spellcheck: false,
    onchange: () => commit(input.value.trim() || "null"),
  });
  return { inputs: [input], show: (value) => (input.value = spell(value)) };
}

export function isText({ type, list }: Setting): boolean {
  return list || !["number", "integer", "switch", "choice", "vector", "rotation"].includes(type);
}

function controlFor(setting: Setting, commit: Commit, binding: Binding): Control {
  if (isText(setting)) return textControl(commit);
  if (setting.type === "switch") return switchControl(commit);
  if (setting.type === "choice") return choiceControl(setting, commit);
  return setting.type === "vector" || setting.type === "rotation"
    ? vectorControl(setting, commit)
    : numberControl(setting, commit, binding);
}

/** A row hears this event when something other than itself may have changed its value. */
export const REFRESH = "refresh";
let nextId = 0;

export function settingRow(setting: Setting, binding: Binding): HTMLElement {
  const control = controlFor(
    setting,
    (value) => {
      try {
        binding.write(value);
      } catch (error) {
        tell(describeError(error), "error");
      }
      control.show(binding.read());
    },
    binding,
  );
  control.show(binding.read());
  const htmlFor = (control.inputs[0].id = `setting-${nextId++}`);
  const words =
    setting.type !== "choice" && setting.words.length > 0 ? ` It also takes: ${setting.words.join(", ")}.` : "";
  const title = `${setting.meaning}${setting.unit && ` In ${setting.unit}.`}${words}`;
  const inputs =
    setting.type === "number" || setting.type === "integer" ? [...control.inputs].reverse() : control.inputs;
  const row = element(
    "div",
    { className: "setting", title },
    element("label", { htmlFor }, setting.name.replaceAll("_", " ")),
    element("div", {}, ...inputs),
  );
  row.addEventListener(REFRESH, () => {
    if (!row.contains(document.activeElement)) control.show(binding.read());
  });
  return row;
}
