// The buttons for what a scene can do on demand.
import type { Action } from "../exhibit.js";
import { element, find } from "./dom.js";

export function showActions(actions: readonly Action[], perform: (action: Action) => void): void {
  const buttons = actions.map((action) =>
    element("button", { onclick: () => perform(action), ariaKeyShortcuts: action.code.slice(-1) }, action.label),
  );
  find("#actions", HTMLElement).replaceChildren(...buttons);
}
