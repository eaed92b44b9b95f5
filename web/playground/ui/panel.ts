// The rig's sets and settings, from the settings tables.
import humanoid from "sinew-web/libraries/humanoid.json?raw";
import { type Actor, type Processor, SetStatus, type Setting, settingsOf } from "sinew-web/three";
import type { Change, Exhibit } from "../exhibit.js";
import { REFRESH, settingRow } from "./controls.js";
import { element, find, setText } from "./dom.js";
import { attempt } from "./message.js";
import { StylePicker } from "./styles.js";
import { isText } from "./values.js";

/** These give the rig its shape, and the panel is laid out by them. */
const NOT_SHOWN = ["type", "name", "targets"];
/** A walker's styles decide these. */
const STYLED = ["gait", "arm_swing"];
const MOST_OPEN = 3;

/** Its content is made when it is first opened: an avatar can have thousands of settings. */
function folder(summary: HTMLElement, content: () => Node[], properties: Partial<HTMLDetailsElement>): HTMLElement {
  const details = element("details", properties, summary);
  const fill = (): void => {
    if (details.open && details.children.length === 1) details.append(...content());
  };
  details.ontoggle = fill;
  fill();
  return details;
}

/** A pole angle does nothing without a pole, nor does a setting that every chain gives for itself. */
function hasEffect({ name }: Setting, { file }: Processor, styled: boolean): boolean {
  if (name.startsWith("pole_")) return "pole" in file;
  if (styled && STYLED.includes(name)) return false;
  const given = name === "preset" ? "damping" : name;
  return !Array.isArray(file.chains) || !(file.chains as object[]).every((chain) => name in chain || given in chain);
}

const isStyled = ({ walker }: Actor): boolean => (walker?.styles().length ?? 0) > 0;

/** All that the panel is laid out by. */
function shapeOf(actor: Actor | undefined): string {
  const { rig } = actor ?? {};
  return JSON.stringify([rig?.names("set"), rig?.names("setting"), rig?.names("target"), actor && isStyled(actor)]);
}

export class Panel {
  readonly #root = find("#panel", HTMLElement);
  readonly #warnings = element("div");
  readonly #sets = element("div");
  readonly #status = new SetStatus();
  #gauges: { set: string; input: HTMLInputElement; bar: HTMLProgressElement; number: HTMLElement }[] = [];
  #exhibit: Exhibit | undefined;
  #picker: StylePicker | undefined;
  #shape: string | undefined;

  constructor(readonly change: Change) {}

  show(exhibit: Exhibit, files: HTMLElement | undefined): void {
    const { actor, offersStyles } = exhibit;
    this.#exhibit = exhibit;
    this.#shape = undefined;
    this.#picker = actor?.walker && offersStyles ? new StylePicker(actor, this.change) : undefined;
    this.#root.replaceChildren(files ?? "", this.#warnings, this.#picker?.root ?? "", this.#sets);
    this.#root.scrollTop = 0;
    this.refresh();
  }

  #layOut(actor: Actor | undefined): void {
    this.#gauges = [];
    const sets = actor?.rig.names("set").map((set) => this.#set(actor, set)) ?? [];
    const none = element("p", {}, actor ? "This rig has no sets." : "A baked file plays as it is, with no rig.");
    this.#sets.replaceChildren(...(sets.length > 0 ? sets : [none]));
    const onclick = (): void =>
      void attempt(() => this.change("adding the sets", (exhibit) => exhibit.loadRig(humanoid, "humanoid.json", true)));
    if (
      actor?.rig.text.includes('"left_hand"') &&
      !actor.rig.names("set").some((set) => humanoid.includes(`"name": "${set}"`))
    )
      this.#sets.append(element("button", { onclick }, "Add the humanoid sets"));
  }

  update(): void {
    this.#picker?.update();
    for (const { set, input, bar, number } of this.#gauges) {
      this.#exhibit?.actor?.character.status(set, this.#status);
      input.checked = this.#status.enabled;
      bar.value = this.#status.finalWeight;
      setText(number, this.#status.finalWeight.toFixed(2));
    }
  }

  /** For when anything has changed the rig. */
  refresh(): void {
    const { actor, styleGroup = "" } = this.#exhibit ?? {},
      shape = shapeOf(actor);
    if (shape !== this.#shape) this.#layOut(actor);
    this.#shape = shape;
    this.#warnings.replaceChildren(
      ...(actor?.warnings ?? []).map((text) => element("p", { className: "warning" }, text)),
    );
    this.#picker?.refresh(styleGroup);
    for (const row of this.#root.querySelectorAll(".setting")) row.dispatchEvent(new Event(REFRESH));
  }

  #set(actor: Actor, set: string): HTMLElement {
    const input = element("input", {
      type: "checkbox",
      role: "switch",
      onchange: () => this.change(`switching ${set}`, (exhibit) => exhibit.switchSet(set, input.checked)),
    });
    const bar = element("progress", { max: 1, ariaLabel: `Final weight of ${set}`, title: "Final weight" });
    const number = element("output", { ariaLive: "off" });
    this.#gauges.push({ set, input, bar, number });
    const processors = actor.rig.processors.filter((processor) => processor.set === set);
    const open = !this.#exhibit?.folded && processors.length <= MOST_OPEN && actor.character.status(set).enabled;
    const own = (): Node[] =>
      this.#rows(
        set,
        settingsOf("set").filter(({ name, live }) => live && name !== "active"),
      );
    return element(
      "section",
      { className: "set", ariaLabel: set },
      element("div", { className: "set-heading" }, element("label", {}, input, set), bar, number),
      ...processors.map((processor, index) =>
        this.#processor(actor, processor, open && (index === 0 || this.#gauges.length === 1)),
      ),
      folder(element("summary", {}, "Weight and fades"), own, { className: "more" }),
    );
  }

  #processor(actor: Actor, processor: Processor, open: boolean): HTMLElement {
    const { key, name, type } = processor;
    const summary = element("summary", {}, name, element("small", {}, name === type ? "" : type));
    return folder(
      summary,
      () => {
        const all = [...settingsOf(type), ...settingsOf("processor")];
        const featured = this.#exhibit?.featured ?? [];
        const main = all.filter(
          (setting) =>
            featured.includes(`${key}.${setting.name}`) ||
            (setting.main && !setting.part_only && !isText(setting) && hasEffect(setting, processor, isStyled(actor))),
        );
        const more = folder(element("summary", {}, "All settings"), () => this.#browser(actor, processor, all), {
          className: "more",
        });
        return [...this.#rows(key, main), more];
      },
      { open },
    );
  }

  /** Every setting of a processor or of one of its parts, with a search. */
  #browser(actor: Actor, { key }: Processor, all: Setting[]): Node[] {
    const owners = actor.rig
      .names("setting")
      .filter((name) => name.startsWith(`${key}.`))
      .map((name) => name.slice(0, name.lastIndexOf(".")));
    const options = [...new Set(owners)].map((value) =>
      element("option", { value }, value.slice(key.length + 1) || "All parts"),
    );
    const list = element("div");
    const fill = (): void => {
      const wanted = search.value.trim().toLowerCase().replaceAll("_", " ");
      const applies = (setting: Setting): boolean => (part.value === key ? !setting.part_only : setting.per_part);
      const matches = ({ name, meaning }: Setting): boolean =>
        `${name.replaceAll("_", " ")} ${meaning}`.toLowerCase().includes(wanted);
      list.replaceChildren(...this.#rows(part.value, all.filter(applies).filter(matches)));
    };
    const search = element("input", {
      type: "search",
      placeholder: "Search",
      ariaLabel: "Search the settings",
      oninput: fill,
    });
    const part = element("select", { ariaLabel: "Part", hidden: options.length < 2, onchange: fill }, ...options);
    fill();
    return [element("div", { className: "filter" }, search, part), list];
  }

  #rows(owner: string, settings: readonly Setting[]): Node[] {
    const { tuning, size = 1 } = this.#exhibit ?? {};
    return settings
      .filter(({ name, type }) => !NOT_SHOWN.includes(name) && type !== "other" && type !== "object")
      .map((setting) => {
        const key = `${owner}.${setting.name}`;
        return settingRow(setting, {
          size,
          read: () => tuning?.get(key),
          initial: () => tuning?.defaultOf(key),
          write: (value) =>
            this.change(key, () => (value === undefined ? tuning?.reset(key) : tuning?.set(key, value))),
        });
      });
  }
}
