// The panel's list of the user's own files.
import type { Own } from "../files/open.js";
import { element } from "./dom.js";
import { attempt } from "./message.js";
import { parseNumber } from "./values.js";

type ChangeFiles = (label: string, change: (own: Own) => Own) => void;

const MOST_SCALE = 1e4;

function scaleRow({ groundScale = 1 }: Own, changeFiles: ChangeFiles): HTMLElement {
  const input = element("input", { type: "text", id: "ground-scale", value: String(groundScale) });
  input.onchange = () =>
    void attempt(() => {
      const typed = input.value;
      input.value = String(groundScale);
      const scale = parseNumber(typed, { name: "ground scale", words: [] });
      if (!(scale >= 1 / MOST_SCALE && scale <= MOST_SCALE))
        throw new Error(`ground scale: it must be from ${1 / MOST_SCALE} to ${MOST_SCALE}`);
      changeFiles("the ground's scale", (own) => ({ ...own, groundScale: scale }));
    });
  const label = element("label", { htmlFor: input.id }, "ground scale");
  return element("div", { className: "setting" }, label, element("div", {}, input));
}

export function filesSection(own: Own, changeFiles: ChangeFiles): HTMLElement {
  const rows = (["model", "ground"] as const).flatMap((role) => {
    const onclick = (): void => changeFiles(`removing the ${role}`, (now) => ({ ...now, [role]: undefined }));
    const remove = element("button", { ariaLabel: `Remove the ${role}`, onclick }, "Remove"),
      name = own[role]?.name;
    return name === undefined ? [] : [element("div", { className: "file" }, element("small", {}, role), name, remove)];
  });
  if (own.ground) rows.push(scaleRow(own, changeFiles) as HTMLDivElement);
  return element("section", { className: "set", ariaLabel: "Your files" }, ...rows);
}
