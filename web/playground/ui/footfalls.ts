import { Foot, type Walker } from "sinew-web";
import { find } from "./dom.js";

const WIDTH = 240,
  LABELS = 48,
  SECONDS = 4,
  ROW = 10,
  MOST_LEGS = 16;

/** A bar for each leg, filled while its foot is down. */
export class Footfalls {
  readonly #figure = find("#footfalls", HTMLElement);
  readonly #canvas = find("#footfalls canvas", HTMLCanvasElement);
  readonly #foot = new Foot();
  #legs: { name: string; stances: { from: number; to: number }[]; planted: boolean }[] = [];
  #time = 0;

  show(walker: Walker | undefined): void {
    this.#legs =
      walker
        ?.legNames()
        .slice(0, MOST_LEGS)
        .map((name) => ({ name, stances: [], planted: false })) ?? [];
    this.#canvas.width = WIDTH * devicePixelRatio;
    this.#canvas.height = ROW * this.#legs.length * devicePixelRatio;
  }

  sample(walker: Walker, deltaTime: number): void {
    const from = this.#time;
    this.#time += deltaTime;
    this.#legs.forEach((leg, index) => {
      const { planted } = walker.foot(index, this.#foot);
      if (planted && !leg.planted) leg.stances.push({ from, to: from });
      if (planted) leg.stances[leg.stances.length - 1].to = this.#time;
      if (leg.stances.length > 0 && leg.stances[0].to < from - SECONDS) leg.stances.shift();
      leg.planted = planted;
    });
  }

  draw(walking: boolean): void {
    this.#figure.hidden = !walking;
    const pen = this.#canvas.getContext("2d");
    if (!pen || this.#legs.length === 0) return;
    const x = (time: number): number => WIDTH - Math.min((this.#time - time) / SECONDS, 1) * (WIDTH - LABELS);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, WIDTH, ROW * this.#legs.length);
    pen.font = "9px system-ui, sans-serif";
    this.#legs.forEach(({ name, stances }, row) => {
      pen.fillStyle = "#5b6875";
      pen.fillText(name.replaceAll("_", " "), 0, ROW * row + 8, LABELS - 4);
      pen.fillStyle = name.includes("right") ? "#f59f3c" : "#149c9a";
      pen.beginPath();
      for (const { from, to } of stances) pen.roundRect(x(from), ROW * row + 2, x(to) - x(from), ROW - 4, 3);
      pen.fill();
    });
  }
}
