import { init } from "sinew-web";
import { App } from "./app.js";
import type { Exhibit } from "./exhibit.js";
import { detectTextureSupport, type Source } from "./files/load.js";
import { listenForFiles, type Opened, openFiles } from "./files/open.js";
import { arms } from "./scenes/arms.js";
import { crowd } from "./scenes/crowd.js";
import { pole } from "./scenes/pole.js";
import { sets } from "./scenes/sets.js";
import { walk } from "./scenes/walk.js";
import { wall } from "./scenes/wall.js";
import { wind } from "./scenes/wind.js";
import { element, find } from "./ui/dom.js";
import { attempt, describeError, hideMessage, tell } from "./ui/message.js";

interface Scene {
  id: string;
  label: string;
  make: () => Promise<Exhibit>;
}

/** The user's files, which the last scene shows. */
let own: { model?: Source; ground?: Source } = {};

const SCENES: Scene[] = [
  { id: "walk", label: "Walk", make: () => walk() },
  { id: "wall", label: "Climb", make: wall },
  { id: "arms", label: "Robot arms", make: arms },
  { id: "pole", label: "Pole angle", make: pole },
  { id: "wind", label: "Wind", make: wind },
  { id: "sets", label: "Aim and carry", make: sets },
  { id: "crowd", label: "Crowd", make: crowd },
  { id: "yours", label: "Your files", make: () => walk(own.model, own.ground) },
];

function showTabs(current: string): void {
  const shown = SCENES.filter(({ id }) => id !== "yours" || own.model || own.ground),
    nav = find("#scenes", HTMLElement);
  nav.append(...shown.slice(nav.children.length).map(({ id, label }) => element("a", { href: `#${id}` }, label)));
  shown.forEach(({ id }, index) => (nav.children[index].ariaCurrent = id === current ? "page" : null));
}

async function showAddress(app: App): Promise<void> {
  const scene =
    SCENES.find(({ id }) => `#${id}` === location.hash && (id !== "yours" || own.model || own.ground)) ?? SCENES[0];
  app.show(await scene.make());
  showTabs(scene.id);
}

/** If a file is refused, what was showing stays. */
async function showOpened(app: App, { model, ground, rigs }: Opened): Promise<void> {
  if (model || ground) {
    // A baked file has no use for a ground, so a new ground goes with the built-in creature.
    const baked = own.model?.file.json.animations?.some(({ name }) => name === "sinew");
    const next = { model: model ?? (baked ? undefined : own.model), ground: ground ?? own.ground };
    app.show(await walk(next.model, next.ground));
    own = next;
    history.pushState(null, "", "#yours");
    showTabs("yours");
  }
  for (const { bytes, name, library } of rigs) app.loadRig(bytes, name, library);
  const missing = [model, ground].flatMap((source) => source?.missing ?? []);
  if (missing.length > 0) tell(`Shown without ${missing.join(", ")}. Drop a model together with its textures.`);
}

async function start(): Promise<void> {
  await init();
  const app = new App();
  detectTextureSupport(app.stage.renderer);
  // One at a time, so that a slow file cannot replace a later choice.
  let queue = Promise.resolve();
  const enqueue = (task: () => Promise<void>): void => {
    queue = queue.then(async () => {
      hideMessage();
      document.body.ariaBusy = "true";
      await attempt(task);
      document.body.ariaBusy = "false";
    });
  };
  addEventListener("hashchange", () => enqueue(() => showAddress(app)));
  listenForFiles((files, role) => enqueue(async () => showOpened(app, await openFiles(files, role))));
  enqueue(() => showAddress(app));
}

start().catch((error: unknown) =>
  tell(`The playground needs WebGL 2 and WebAssembly with SIMD. ${describeError(error)}`, "error"),
);
