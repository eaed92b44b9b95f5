import type { Scene } from "../scenes/index.js";
import { element, find } from "./dom.js";

/** As tabs, and as the menu that a small screen has in their place. */
export function showTabs(scenes: readonly Scene[], current: Scene): void {
  const nav = find("#scenes", HTMLElement),
    menu = find("#scene-menu", HTMLSelectElement);
  // Those that are there stay, so that one keeps the focus.
  nav.append(...scenes.slice(nav.children.length).map(({ id, label }) => element("a", { href: `#${id}` }, label)));
  while (nav.children.length > scenes.length) nav.lastChild?.remove();
  scenes.forEach((scene, index) => (nav.children[index].ariaCurrent = scene === current ? "page" : null));
  menu.replaceChildren(...scenes.map(({ id, label }) => element("option", { value: id }, label)));
  menu.value = current.id;
  menu.onchange = () => (location.hash = menu.value);
}
