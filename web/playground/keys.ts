// Decides whether a key is for the scene or for the control that has the focus.
import type { Player } from "./player.js";

const isField = (target: EventTarget | null): boolean =>
  target instanceof HTMLInputElement && ["text", "search"].includes(target.type);

export function listenForKeys(player: Player, travel: (way: "undo" | "redo") => void): void {
  const { canvas } = player.stage;
  // A click leaves the focus on a button or a menu, but the user's mind is on the scene. After Tab it is not.
  let tabbing = false;
  addEventListener("pointerdown", () => (tabbing = false), { capture: true });
  addEventListener("keydown", (event) => {
    const { target, key, code } = event;
    tabbing ||= key === "Tab";
    if (isField(target) || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      const way = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()] as "undo" | "redo" | undefined;
      if (!way) return;
      event.preventDefault();
      travel(way);
      return;
    }
    if (tabbing && target !== canvas && target !== document.body) return;
    const action = player.exhibit?.actions.find((each) => each.code === code);
    if (!action && code !== "Space" && !player.steering.press(event)) return;
    if (action && !event.repeat) player.perform(action);
    if (code === "Space" && !event.repeat) player.togglePause();
    event.preventDefault();
    canvas.focus();
  });
}
