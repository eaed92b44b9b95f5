import { element, find } from "./dom.js";

const box = find("#message", HTMLElement);

export function hideMessage(): void {
  box.hidden = true;
}

export function tell(text: string, kind: "note" | "error" = "note"): void {
  box.className = kind;
  box.replaceChildren(element("span", {}, text), element("button", { ariaLabel: "Close", onclick: hideMessage }, "×"));
  box.hidden = false;
}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs something that the user asked for, and shows why if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    tell(describeError(error), "error");
  }
}
