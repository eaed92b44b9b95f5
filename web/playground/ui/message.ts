import { element, find } from "./dom.js";

const box = find("#message", HTMLElement);

export function hideMessage(): void {
  box.hidden = true;
}

/** For when the user has since done something that worked. */
export function hideError(): void {
  box.hidden ||= box.className === "error";
}

let lines: string[] = [],
  lastTime = -Infinity;
/** Notes that come together are shown together. */
const TOGETHER = 2000;

export function tell(text: string, kind: "note" | "error" = "note", action?: { label: string; run(): void }): void {
  const joins = !box.hidden && kind === "note" && performance.now() - lastTime < TOGETHER;
  lines = [...new Set([...(joins ? lines : []), text])];
  lastTime = performance.now();
  if (joins && box.firstChild) {
    box.firstChild.textContent = lines.join("\n");
    return;
  }
  box.className = kind;
  box.replaceChildren(
    element("span", {}, text),
    ...(action ? [element("button", { onclick: () => action.run() }, action.label)] : []),
    element("button", { ariaLabel: "Close", onclick: hideMessage }, "×"),
  );
  box.hidden = false;
}

/** Decoders reject with objects of their own, and browsers with events. */
export function describeError(error: unknown): string {
  if (typeof error === "string") return error;
  const { message, error: inner } = (error ?? {}) as { message?: unknown; error?: unknown };
  return (message ?? inner) ? describeError(message ?? inner) : "no reason was given";
}

/** Runs something that the user asked for, and shows why if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    tell(describeError(error), "error");
  }
}
