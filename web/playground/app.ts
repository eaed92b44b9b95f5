// Joins the page's controls to the work in hand.
import type { Exhibit } from "./exhibit.js";
import { exportCycles } from "./files/cycles.js";
import { pack } from "./files/glb.js";
import { listenForFiles } from "./files/listen.js";
import { detectTextureSupport } from "./files/load.js";
import { openFiles, type Own } from "./files/open.js";
import { listenForKeys } from "./keys.js";
import { Player } from "./player.js";
import { OWN_SCENE, type Scene, scenesWith } from "./scenes/index.js";
import { button, download, find } from "./ui/dom.js";
import { filesSection } from "./ui/files.js";
import { attempt, hideMessage, tell } from "./ui/message.js";
import { Panel } from "./ui/panel.js";
import { showTabs } from "./ui/tabs.js";
import { type Viewer, Workspace } from "./work/workspace.js";

/** As in style.css. */
const SMALL_SCREEN = "(max-width: 1000px), (max-height: 560px)";

export class App implements Viewer {
  readonly #workspace: Workspace;
  readonly #panel: Panel;
  readonly player: Player;
  #queue = Promise.resolve();

  constructor(own: Own) {
    const workspace = (this.#workspace = new Workspace(own, this));
    const change = workspace.change.bind(workspace);
    this.#panel = new Panel(change);
    this.player = new Player(change, () => this.#panel.update());
    detectTextureSupport(this.player.stage.renderer);

    const travel = (way: "undo" | "redo"): void => this.#enqueue(() => workspace.travel(way));
    for (const way of ["undo", "redo"] as const) button(way).onclick = () => travel(way);
    button("reset").onclick = () => this.#enqueue(() => workspace.resetScene());
    button("save-rig").onclick = () => this.#save("rig.json", ({ tuning }) => tuning?.save() ?? "");
    button("save-model").onclick = () => this.#save("glb", ({ asset }) => pack(asset.file));
    button("export-cycles").onclick = () =>
      this.#enqueue(
        async () => this.exhibit && exportCycles(this.exhibit, find("#in-place", HTMLInputElement).checked),
      );
    find("#caption", HTMLDetailsElement).open = !matchMedia(SMALL_SCREEN).matches;
    listenForKeys(this.player, travel);
    // After the event's own listeners, whose change belongs to the gesture.
    for (const type of ["pointerdown", "keyup", "change"]) addEventListener(type, () => workspace.history.endGesture());
    addEventListener("hashchange", () => this.#enqueue(() => workspace.visit()));
    listenForFiles((given, role) =>
      this.#enqueue(async () => {
        const opened = await openFiles(await given, role);
        await workspace.open(opened);
        for (const note of opened.notes) tell(note);
      }),
    );
    this.#enqueue(() => workspace.visit());
  }

  get exhibit(): Exhibit | undefined {
    return this.player.exhibit;
  }

  /** One at a time, so that a slow file cannot replace a later choice. */
  #enqueue(task: () => Promise<void>): void {
    this.#queue = this.#queue.then(async () => {
      hideMessage();
      document.body.ariaBusy = "true";
      await attempt(task);
      this.#showHistory();
      document.body.ariaBusy = "false";
    });
  }

  #save(ending: string, content: (exhibit: Exhibit) => BlobPart): void {
    const { exhibit } = this;
    if (exhibit) void attempt(() => download(`${exhibit.stem}.${ending}`, content(exhibit)));
  }

  #offerCycles(): void {
    find("#cycles", HTMLElement).hidden = !this.exhibit?.actor?.walker;
  }

  #showHistory(): void {
    const { done, undone } = this.#workspace.history;
    for (const [id, word, step] of [
      ["undo", "Undo", done.at(-1)],
      ["redo", "Redo", undone.at(-1)],
    ] as const)
      Object.assign(button(id), { disabled: !step, title: step ? `${word} ${step.label}` : "" });
  }

  show(exhibit: Exhibit, scene: Scene, own: Own): void {
    this.player.show(exhibit);
    showTabs(scenesWith(own), scene);
    for (const id of ["record", "save-rig", "open-rig", "reset"]) button(id).disabled = !exhibit.actor;
    this.#offerCycles();
    const files = filesSection(own, (label, change) => this.#enqueue(() => this.#workspace.changeFiles(label, change)));
    this.#panel.show(exhibit, scene.id === OWN_SCENE ? files : undefined);
    for (const note of exhibit.notes) tell(note);
  }

  changed(): void {
    this.player.changed();
    this.#panel.refresh();
    this.#offerCycles();
    this.#showHistory();
  }
}
