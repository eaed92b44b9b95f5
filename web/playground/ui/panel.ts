// The rig's sets and settings, from the settings tables.
import { type Actor, type Processor, SetStatus, type Setting, settingsOf, type SettingValue } from "sinew-web/three";
import type { Exhibit } from "../exhibit.js";
import { isText, REFRESH, settingRow } from "./controls.js";
import { element, find, setText } from "./dom.js";

/** These give the rig its shape, and the panel is laid out by them. */
const NOT_SHOWN = ["type", "name", "targets"];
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
function hasEffect({ name }: Setting, { file }: Processor): boolean {
  if (name.startsWith("pole_")) return "pole" in file;
  return !Array.isArray(file.chains) || !(file.chains as object[]).every((chain) => name in chain);
}

export class Panel {
  readonly #root = find("#panel", HTMLElement);
  readonly #status = new SetStatus();
  #gauges: { set: string; input: HTMLInputElement; bar: HTMLProgressElement; number: HTMLElement }[] = [];
  #exhibit: Exhibit | undefined;

  show(exhibit: Exhibit, ...extras: Node[]): void {
    const { actor } = exhibit;
    this.#exhibit = exhibit;
    this.#gauges = [];
    const sets = actor?.rig.names("set").map((set) => this.#set(actor, set)) ?? [];
    const warnings = actor?.rig.warnings.map((text) => element("p", { className: "warning" }, text)) ?? [];
    const none = element("p", {}, actor ? "This rig has no sets." : "A baked file plays as it is, with no rig.");
    this.#root.replaceChildren(...warnings, ...(sets.length > 0 ? sets : [none]), ...extras);
    this.#root.scrollTop = 0;
  }

  update(): void {
    for (const { set, input, bar, number } of this.#gauges) {
      this.#exhibit?.actor?.character.status(set, this.#status);
      input.checked = this.#status.enabled;
      bar.value = this.#status.finalWeight;
      setText(number, this.#status.finalWeight.toFixed(2));
    }
  }

  /** For when a handle or the scene has changed settings. */
  refresh(): void {
    for (const row of this.#root.querySelectorAll(".setting")) row.dispatchEvent(new Event(REFRESH));
  }

  #set(actor: Actor, set: string): HTMLElement {
    const input = element("input", {
      type: "checkbox",
      role: "switch",
      onchange: () => this.#exhibit?.switchSet(set, input.checked),
    });
    const bar = element("progress", { max: 1, ariaLabel: `Final weight of ${set}`, title: "Final weight" });
    const number = element("output", { ariaLive: "off" });
    this.#gauges.push({ set, input, bar, number });
    const processors = actor.rig.processors.filter((processor) => processor.set === set);
    const open = !this.#exhibit?.folded && processors.length <= MOST_OPEN && actor.character.status(set).enabled;
    const own = (): Node[] =>
      this.#rows(
        actor,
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
            (setting.main && !setting.part_only && !isText(setting) && hasEffect(setting, processor)),
        );
        const more = folder(element("summary", {}, "All settings"), () => this.#browser(actor, processor, all), {
          className: "more",
        });
        return [...this.#rows(actor, key, main), more];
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
      list.replaceChildren(...this.#rows(actor, part.value, all.filter(applies).filter(matches)));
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

  #rows(actor: Actor, owner: string, settings: readonly Setting[]): Node[] {
    const written = (name: string): SettingValue | undefined => {
      const value = actor.rig.processors.find(({ key }) => key === owner)?.file[name];
      return typeof value === "string" || value === undefined ? value : JSON.stringify(value);
    };
    return settings
      .filter(({ name, type }) => !NOT_SHOWN.includes(name) && type !== "other" && type !== "object")
      .map((setting) =>
        settingRow(setting, {
          size: this.#exhibit?.size ?? 1,
          read: () => (isText(setting) ? written(setting.name) : actor.character.get(`${owner}.${setting.name}`)),
          write: (value) => {
            this.#exhibit?.set(`${owner}.${setting.name}`, value);
            this.refresh();
          },
        }),
      );
  }
}
