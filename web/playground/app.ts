import humanoid from "sinew-web/libraries/humanoid.json?raw";
import type { Rig } from "sinew-web/three";
import type { Exhibit } from "./exhibit.js";
import { pack } from "./files/glb.js";
import { Recorder } from "./files/recorder.js";
import { Stage } from "./stage.js";
import { Steering } from "./steering.js";
import { download, element, find, setText } from "./ui/dom.js";
import { Footfalls } from "./ui/footfalls.js";
import { HandleButtons } from "./ui/handles.js";
import { Layers } from "./ui/layers.js";
import { attempt, describeError, tell } from "./ui/message.js";
import { Panel } from "./ui/panel.js";

/** A little over a sixtieth, so that a 60 Hz display takes one step a frame. */
const LONGEST_STEP = 1 / 50;

const button = (id: string): HTMLButtonElement => find(`#${id}`, HTMLButtonElement);

/** Runs one exhibit at a time, with the controls that all of them share. */
export class App {
  readonly stage = new Stage(find("#canvas", HTMLCanvasElement));
  readonly #panel = new Panel();
  readonly #layers = new Layers();
  readonly #footfalls = new Footfalls();
  readonly #steering = new Steering(this.stage);
  readonly #handles = new HandleButtons(this.stage, () => this.#panel.refresh());
  readonly #readout = find("#readout", HTMLElement);
  #exhibit: Exhibit | undefined;
  #rig: Rig | undefined;
  #recorder: Recorder | undefined;
  #paused = false;
  #lastTime: number | undefined;

  constructor() {
    this.stage.scene.add(this.#layers.object, this.#steering.marker);
    button("pause").onclick = () => this.#pause(!this.#paused);
    button("record").onclick = () => void attempt(() => this.#toggleRecording());
    button("save-rig").onclick = () =>
      void attempt(() => download(`${this.#stem}.rig.json`, this.#exhibit?.saveRig() ?? ""));
    button("save-model").onclick = () => this.#exhibit && download(`${this.#stem}.glb`, pack(this.#exhibit.asset.file));
    addEventListener("keydown", ({ code, target }) => {
      if (code === "Space" && (target === document.body || target === this.stage.canvas)) this.#pause(!this.#paused);
    });
    this.#pause(matchMedia("(prefers-reduced-motion: reduce)").matches);
    requestAnimationFrame(this.#frame);
  }

  get #stem(): string {
    return this.#exhibit?.asset.name.replace(/\.[^.]*$/, "") ?? "model";
  }

  #pause(paused: boolean): void {
    this.#paused = paused;
    Object.assign(button("pause"), { ariaPressed: String(paused), textContent: paused ? "Play" : "Pause" });
  }

  show(exhibit: Exhibit): void {
    if (this.#recorder) void attempt(() => this.#toggleRecording());
    this.#exhibit?.dispose();
    this.#exhibit = exhibit;
    this.stage.scene.add(exhibit.group);
    this.#followRig(exhibit);
    exhibit.step(1 / 60);
    for (const part of ["title", "blurb", "hint"] as const)
      setText(find(`#${part}`, HTMLElement), exhibit.caption[part]);
    for (const id of ["record", "save-rig", "open-rig"]) button(id).disabled = !exhibit.actor;
    this.stage.frame(exhibit);
    this.#layers.show(exhibit);
    this.#steering.show(exhibit);
    this.#showPanel(exhibit);
  }

  /** A library is added to the rig; any other file replaces it. */
  loadRig(bytes: Uint8Array | string, name: string, library: boolean): void {
    const exhibit = this.#exhibit;
    if (!exhibit?.actor) throw new Error(`${name}: a baked file takes no rig; open the model that it was made from`);
    if (library) exhibit.actor.edit((builder) => builder.load(bytes, "add", name));
    else exhibit.actor.loadRig(bytes, name);
    this.#followRig(exhibit);
    this.#showPanel(exhibit);
  }

  #showPanel(exhibit: Exhibit): void {
    const rig = exhibit.actor?.rig;
    const suitsLibrary = rig?.text.includes('"left_hand"') && !rig.names("set").includes("Aim");
    const onclick = (): void => void attempt(() => this.loadRig(humanoid, "humanoid.json", true));
    this.#panel.show(exhibit, ...(suitsLibrary ? [element("button", { onclick }, "Add the humanoid sets")] : []));
  }

  /** A structural setting makes a new rig, which may have other targets and legs. */
  #followRig(exhibit: Exhibit): void {
    this.#rig = exhibit.actor?.rig;
    exhibit.findHandles();
    this.#handles.show(exhibit.handles, exhibit.size);
    this.#footfalls.show(exhibit.actor?.walker);
  }

  async #toggleRecording(): Promise<void> {
    const finished = this.#recorder,
      exhibit = this.#exhibit;
    this.#recorder = !finished && exhibit?.actor ? new Recorder(exhibit.actor, exhibit.asset.file) : undefined;
    Object.assign(button("record"), { ariaPressed: String(this.#recorder !== undefined), textContent: "Record" });
    if (!finished) {
      this.#pause(false);
      return;
    }
    const name = `${this.#stem}.sinew.glb`;
    download(name, await finished.finish());
    tell(`Saved ${name}: the model, with ${finished.seconds.toFixed(1)} s of animation called “sinew”.`);
  }

  #advance(exhibit: Exhibit, elapsed: number): void {
    const steps = Math.min(Math.ceil(elapsed / LONGEST_STEP), exhibit.mostSteps);
    const deltaTime = Math.min(elapsed / steps, 2 * LONGEST_STEP);
    for (let step = 0; step < steps; step++) {
      this.#steering.update();
      exhibit.step(deltaTime);
      if (exhibit.actor?.walker) this.#footfalls.sample(exhibit.actor.walker, deltaTime);
      this.#recorder?.sample(deltaTime);
    }
    if (this.#recorder) setText(button("record"), `Export ${this.#recorder.seconds.toFixed(1)} s`);
    if (this.#recorder?.full) void attempt(() => this.#toggleRecording());
  }

  readonly #frame = (time: number): void => {
    requestAnimationFrame(this.#frame);
    const exhibit = this.#exhibit,
      elapsed = (time - (this.#lastTime ?? time)) / 1000;
    this.#lastTime = time;
    if (!exhibit) return;
    try {
      if (exhibit.actor?.rig !== this.#rig) this.#followRig(exhibit);
      if (!this.#paused) this.#advance(exhibit, elapsed);
    } catch (error) {
      this.#pause(true);
      tell(describeError(error), "error");
    }
    this.#layers.update(exhibit);
    this.stage.render(exhibit, elapsed);
    this.#handles.update();
    this.#panel.update();
    this.#footfalls.draw();
    setText(this.#readout, exhibit.readout());
  };
}
