// The switch between a model's own clips and the built-in gaits, with each style's share of the pose.
import type { Actor, Style, Styles } from "sinew-web/three";
import type { Change } from "../exhibit.js";
import { element } from "./dom.js";
import { attempt } from "./message.js";
import { spell } from "./values.js";

export class StylePicker {
  readonly #input = element("input", { type: "checkbox", role: "switch" });
  readonly #list = element("div");
  readonly root = element(
    "section",
    { className: "set", ariaLabel: "Style" },
    element("div", { className: "set-heading wide" }, element("label", {}, this.#input, "Walk in its own style")),
    this.#list,
  );
  readonly #styles: Style[] = [];
  #bars: HTMLProgressElement[] = [];
  #shown: string | undefined;
  /** What the switch brings back. */
  #listed: Styles = "auto";

  constructor(
    readonly actor: Actor,
    readonly change: Change,
  ) {
    this.#input.onchange = () =>
      void attempt(() => {
        const on = this.#input.checked;
        this.#input.checked = !on;
        change("the style", () => actor.setStyles(on ? this.#listed : []));
      });
  }

  #groupRow(groups: string[], chosen: string): HTMLElement {
    const options = ["", ...groups].map((value) => element("option", { value }, value || "plain"));
    const select = Object.assign(element("select", { id: "style-group" }, ...options), { value: chosen });
    select.onchange = () => this.change("the group", (exhibit) => (exhibit.styleGroup = select.value));
    const label = element("label", { htmlFor: select.id }, "group");
    return element("div", { className: "setting" }, label, element("div", {}, select));
  }

  refresh(group: string): void {
    const { walker, rig } = this.actor,
      styles = walker?.styles() ?? [];
    this.#input.checked = styles.length > 0;
    if (styles.length > 0) this.#listed = rig.processors.find(({ key }) => key === walker?.key)?.file.styles as Styles;
    const shown = JSON.stringify([group, styles.map(({ name, group }) => [name, group])]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#bars = styles.map(({ name }) => element("progress", { max: 1, ariaLabel: `Weight of ${name}` }));
    const rows = styles.map((style, index) =>
      element(
        "div",
        { className: "style", hidden: style.group !== undefined && style.group !== group },
        element("span", {}, style.name),
        element("small", {}, style.strides > 0 ? `speed ${spell(Number(style.speed.toPrecision(2)))}` : "idle"),
        this.#bars[index],
      ),
    );
    const groups = [...new Set(styles.flatMap((style) => style.group ?? []))],
      focused = this.#list.contains(document.activeElement);
    this.#list.replaceChildren(...(groups.length > 0 ? [this.#groupRow(groups, group)] : []), ...rows);
    if (focused) this.#list.querySelector("select")?.focus();
  }

  update(): void {
    const styles = this.actor.walker?.styles(this.#styles) ?? [];
    this.#bars.forEach((bar, index) => (bar.value = styles.at(index)?.weight ?? 0));
  }
}
