// Which scene is showing, and what the user has done: all of it is kept, and all of it can be undone.
import type { Exhibit, Work } from "../exhibit.js";
import { type Opened, type Own, withOpened } from "../files/open.js";
import { OWN_SCENE, type Scene, sceneFor } from "../scenes/index.js";
import { download } from "../ui/dom.js";
import { describeError, hideError, tell } from "../ui/message.js";
import { History } from "./history.js";
import { keepFiles, keepWork, recallWork } from "./store.js";

interface State {
  scene: Scene;
  own: Own;
  /** Undefined for a scene as it comes. */
  work: Work | undefined;
}

export interface Viewer {
  show(exhibit: Exhibit, scene: Scene, own: Own): void;
  /** The exhibit's settings, sets or targets have changed. */
  changed(): void;
}

export class Workspace {
  readonly history = new History<State>();
  #state: State;
  #exhibit: Exhibit | undefined;

  constructor(
    own: Own,
    readonly viewer: Viewer,
  ) {
    this.#state = this.#kept(sceneFor("", own), own);
  }

  #kept(scene: Scene, own: Own): State {
    return { scene, own, work: recallWork(scene.key(own)) };
  }

  #keep(state: State): void {
    this.#state = state;
    keepWork(state.scene.key(state.own), state.work);
  }

  /** If the scene cannot be made, what was showing stays. */
  async #build(state: State): Promise<void> {
    const { scene, own, work } = state,
      exhibit = await scene.make(own);
    let refusal: unknown;
    try {
      if (work) exhibit.restore(work);
    } catch (error) {
      refusal = error;
    }
    await exhibit.furnish().catch((error: unknown) => {
      exhibit.dispose();
      throw error;
    });
    const newFiles = own !== this.#state.own;
    this.#state = state;
    this.#exhibit = exhibit;
    if (sceneFor(location.hash, own) !== scene) history.pushState(null, "", `#${scene.id}`);
    this.viewer.show(exhibit, scene, own);
    if (refusal && work)
      tell(`Your earlier changes no longer fit, and are not used: ${describeError(refusal)}`, "error", {
        label: "Save them",
        run: () => download("earlier.rig.json", work.rig),
      });
    if (newFiles) await keepFiles(own);
  }

  /** Shows the scene that the address names. */
  async visit(): Promise<void> {
    const { own } = this.#state;
    await this.#build(this.#kept(sceneFor(location.hash, own), own));
  }

  /** If `action` throws, it must have changed nothing. Changes with one label in one gesture are undone together. */
  change(label: string, action: (exhibit: Exhibit) => void): void {
    const exhibit = this.#exhibit,
      before = this.#state;
    if (!exhibit) return;
    action(exhibit);
    hideError();
    this.#keep({ ...before, work: exhibit.capture() });
    if (JSON.stringify(before.work) !== JSON.stringify(this.#state.work))
      this.history.add({ label, before, after: this.#state }, true);
    this.viewer.changed();
  }

  async #replace(label: string, after: State): Promise<void> {
    const before = this.#state;
    await this.#build(after);
    if (after.work === undefined) this.#keep(after);
    this.history.add({ label, before, after });
  }

  resetScene(): Promise<void> {
    return this.#replace("the reset", { ...this.#state, work: undefined });
  }

  changeFiles(label: string, change: (own: Own) => Own): Promise<void> {
    const own = change(this.#state.own);
    return this.#replace(label, this.#kept(sceneFor(`#${OWN_SCENE}`, own), own));
  }

  async open(opened: Opened): Promise<void> {
    const own = await withOpened(this.#state.own, opened);
    if (own !== this.#state.own) await this.changeFiles("opening a file", () => own);
    for (const { bytes, name, library } of opened.rigs) {
      this.change(`opening ${name}`, (exhibit) => exhibit.loadRig(bytes, name, library));
      this.history.endGesture();
    }
    if (this.#exhibit?.outgrown) await this.#build(this.#state);
  }

  travel(way: "undo" | "redo"): Promise<void> {
    return this.history.travel(way, async (state) => {
      const inPlace = state.scene === this.#state.scene && state.own === this.#state.own;
      if (inPlace) this.#exhibit?.restore(state.work);
      if (!inPlace || this.#exhibit?.outgrown) await this.#build(state);
      this.#keep(state);
      this.viewer.changed();
    });
  }
}
