// A control for one row of the settings tables.
import type { Setting, SettingValue } from "sinew-web";
import { element } from "./dom.js";
import { describeError, tell } from "./message.js";
import { isText, parseNumber, spell } from "./values.js";

export interface Binding {
  read(): SettingValue | undefined;
  /** Undefined resets it. */
  write(value: SettingValue | undefined): void;
  /** What the scene, or the rig that was opened, gives it. */
  initial(): SettingValue | undefined;
  /** The character's size, for sliders of lengths. */
  size: number;
}

interface Control {
  /** The first is the one that the label names. */
  inputs: HTMLElement[];
  show(value: SettingValue | undefined): void;
}

/** The value comes from a function, so that a typing error is reported as any other is. */
type Commit = (value: () => SettingValue | undefined) => void;

/** The tables give what is legal, which for a slider is often far more than is useful. */
function usefulRange({ min = 0, max = 1, unit }: Setting, binding: Binding): [number, number] {
  if (max - min <= 2) return [min, max];
  const { size } = binding;
  const typical = Math.max(
    ...[binding.initial(), binding.read()].map((value) => (typeof value === "number" ? 3 * Math.abs(value) : 0)),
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
  slider.addEventListener(setting.live ? "input" : "change", () => commit(() => slider.valueAsNumber));
  field.onchange = () => {
    const text = field.value.trim();
    commit(() => (text === "" ? undefined : setting.words.includes(text) ? text : parseNumber(text, setting)));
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
  const input = element("input", { type: "checkbox", role: "switch", onchange: () => commit(() => input.checked) });
  return { inputs: [input], show: (value) => (input.checked = value === true) };
}

function choiceControl({ words }: Setting, commit: Commit): Control {
  const select = element(
    "select",
    { onchange: () => commit(() => select.value) },
    ...words.map((word) => element("option", {}, word)),
  );
  return { inputs: [select], show: (value) => (select.value = spell(value)) };
}

function vectorControl({ name, type }: Setting, commit: Commit, binding: Binding): Control {
  const axes = type === "vector" ? ["x", "y", "z"] : ["x", "y", "z", "w"];
  // The others keep their values, which have more digits than are shown.
  const typed = (index: number): number[] =>
    (binding.read() as number[]).map((old, i) =>
      i === index ? parseNumber(inputs[i].value, { name, words: [] }) : old,
    );
  const inputs: HTMLInputElement[] = axes.map((axis, index) =>
    element("input", { type: "text", ariaLabel: `${name} ${axis}`, onchange: () => commit(() => typed(index)) }),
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
    onchange: () => commit(() => input.value.trim() || "null"),
  });
  return { inputs: [input], show: (value) => (input.value = spell(value)) };
}

function controlFor(setting: Setting, commit: Commit, binding: Binding): Control {
  if (isText(setting)) return textControl(commit);
  if (setting.type === "switch") return switchControl(commit);
  if (setting.type === "choice") return choiceControl(setting, commit);
  return setting.type === "vector" || setting.type === "rotation"
    ? vectorControl(setting, commit, binding)
    : numberControl(setting, commit, binding);
}

/** A row hears this event when something other than itself may have changed its value. */
export const REFRESH = "refresh";
let nextId = 0;

function meaningOf({ meaning, unit, words, type }: Setting): string {
  const more = type !== "choice" && words.length > 0 ? ` It also takes: ${words.join(", ")}.` : "";
  return `${meaning}${unit && ` In ${unit}.`}${more}`;
}

export function settingRow(setting: Setting, binding: Binding): HTMLElement {
  const name = setting.name.replaceAll("_", " "),
    htmlFor = `setting-${nextId++}`;
  const commit: Commit = (value) => {
    try {
      binding.write(value());
    } catch (error) {
      tell(describeError(error), "error");
    }
    show();
  };
  const control = controlFor(setting, commit, binding);
  const reset = element("button", { className: "reset", onclick: () => commit(() => undefined) });
  const meaning = element("p", { className: "meaning", id: `${htmlFor}-meaning`, hidden: true }, meaningOf(setting));
  const explain = element("button", { className: "explain", ariaLabel: `Explain ${name}`, ariaExpanded: "false" }, "?");
  explain.onclick = () => {
    meaning.hidden = !meaning.hidden;
    explain.ariaExpanded = String(!meaning.hidden);
  };

  function show(): void {
    const value = binding.read(),
      initial = binding.initial();
    control.show(value);
    reset.hidden = String(value) === String(initial) || (initial === undefined && !isText(setting));
    reset.textContent = `Reset to ${spell(initial) || "none"}`;
  }

  show();
  control.inputs[0].id = htmlFor;
  control.inputs[0].setAttribute("aria-describedby", meaning.id);
  const inputs =
    setting.type === "number" || setting.type === "integer" ? [...control.inputs].reverse() : control.inputs;
  const row = element(
    "div",
    { className: "setting" },
    element("span", {}, element("label", { htmlFor, title: meaning.textContent }, name), explain),
    element("div", {}, ...inputs),
    reset,
    meaning,
  );
  row.addEventListener(REFRESH, show);
  return row;
}
