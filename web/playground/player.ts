import type { Rig } from "sinew-web/three";
import type { Action, Change, Exhibit } from "./exhibit.js";
import { Recorder } from "./files/recorder.js";
import { Stage } from "./stage.js";
import { Steering } from "./steering.js";
import { showActions } from "./ui/actions.js";
import { button, download, find, setText } from "./ui/dom.js";
import { Footfalls } from "./ui/footfalls.js";
import { HandleButtons } from "./ui/handles.js";
import { Layers } from "./ui/layers.js";
import { attempt, describeError, tell } from "./ui/message.js";

/** A little over a sixtieth, so that a 60 Hz display takes one step a frame. */
const LONGEST_STEP = 1 / 50;

/** Runs, draws and records one exhibit at a time. */
export class Player {
  readonly stage = new Stage(find("#canvas", HTMLCanvasElement));
  readonly steering = new Steering(this.stage);
  exhibit: Exhibit | undefined;
  readonly #layers = new Layers();
  readonly #footfalls = new Footfalls();
  readonly #handles: HandleButtons;
  readonly #readout = find("#readout", HTMLElement);
  #rig: Rig | undefined;
  #recorder: Recorder | undefined;
  #paused = false;
  #lastTime: number | undefined;

  constructor(
    change: Change,
    readonly onFrame: () => void,
  ) {
    this.#handles = new HandleButtons(this.stage, change);
    this.stage.scene.add(this.#layers.object, this.steering.marker);
    button("pause").onclick = () => this.togglePause();
    button("record").onclick = () => void attempt(() => this.#toggleRecording());
    this.#pause(matchMedia("(prefers-reduced-motion: reduce)").matches);
    requestAnimationFrame(this.#frame);
  }

  #pause(paused: boolean): void {
    this.#paused = paused;
    Object.assign(button("pause"), { ariaPressed: String(paused), textContent: paused ? "Play" : "Pause" });
  }

  togglePause(): void {
    this.#pause(!this.#paused);
  }

  /** It takes time to happen, so a paused scene plays. */
  perform(action: Action): void {
    this.#pause(false);
    void attempt(() => action.act());
  }

  show(exhibit: Exhibit): void {
    if (this.#recorder) void attempt(() => this.#toggleRecording());
    this.exhibit?.dispose();
    this.exhibit = exhibit;
    this.stage.scene.add(exhibit.group);
    this.#followRig(exhibit);
    exhibit.step(1 / 60);
    this.changed();
    this.stage.view.frame(exhibit);
    this.#layers.show(exhibit);
    this.steering.show(exhibit);
    showActions(exhibit.actions, (action) => this.perform(action));
  }

  changed(): void {
    const { exhibit } = this;
    if (!exhibit) return;
    exhibit.changed();
    if (exhibit.actor?.rig !== this.#rig) this.#followRig(exhibit);
    if (this.#paused) exhibit.settle();
    const caption = exhibit.describe();
    for (const part of ["title", "blurb", "hint"] as const) setText(find(`#${part}`, HTMLElement), caption[part]);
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
      { exhibit } = this;
    if (!exhibit) return;
    this.#recorder = !finished && exhibit.actor ? new Recorder(exhibit.actor, exhibit.asset.file) : undefined;
    Object.assign(button("record"), { ariaPressed: String(this.#recorder !== undefined), textContent: "Record" });
    if (!finished) {
      this.#pause(false);
      this.stage.canvas.focus();
      return;
    }
    const name = `${exhibit.stem}.sinew.glb`,
      { missing } = exhibit.asset;
    download(name, await finished.finish(exhibit.scenery));
    tell(`Saved ${name}: the model, with ${finished.seconds.toFixed(1)} s of animation called “sinew”.`);
    if (missing.length > 0) tell(`Like the model, it needs ${missing.join(", ")} beside it.`);
  }

  #advance(exhibit: Exhibit, elapsed: number): void {
    const steps = Math.min(Math.ceil(elapsed / LONGEST_STEP), exhibit.mostSteps);
    const deltaTime = Math.min(elapsed / steps, 2 * LONGEST_STEP);
    for (let step = 0; step < steps; step++) {
      this.steering.update();
      exhibit.step(deltaTime);
      if (exhibit.walker) this.#footfalls.sample(exhibit.walker, deltaTime);
      this.#recorder?.sample(deltaTime);
    }
    if (this.#recorder) setText(button("record"), `Export ${this.#recorder.seconds.toFixed(1)} s`);
    if (this.#recorder?.full) void attempt(() => this.#toggleRecording());
  }

  readonly #frame = (time: number): void => {
    requestAnimationFrame(this.#frame);
    const { exhibit } = this,
      elapsed = (time - (this.#lastTime ?? time)) / 1000;
    this.#lastTime = time;
    if (!exhibit) return;
    try {
      if (!this.#paused) this.#advance(exhibit, elapsed);
    } catch (error) {
      this.#pause(true);
      tell(describeError(error), "error");
    }
    this.#layers.update(exhibit);
    this.stage.render(exhibit, elapsed);
    this.#handles.update();
    this.#footfalls.draw(exhibit.walker !== undefined);
    this.onFrame();
    setText(this.#readout, exhibit.readout(this.#paused));
  };
}
