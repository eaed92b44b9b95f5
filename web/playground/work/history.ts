export interface Step<State> {
  /** Reads on from "Undo". */
  label: string;
  before: State;
  after: State;
}

const MOST_STEPS = 100;

export class History<State> {
  readonly done: Step<State>[] = [];
  readonly undone: Step<State>[] = [];
  /** The last step, while the drag or the key that makes it is held. */
  #growing: Step<State> | undefined;

  add(step: Step<State>, joinable = false): void {
    this.undone.length = 0;
    if (this.#growing?.label === step.label && this.#growing === this.done.at(-1)) {
      this.#growing.after = step.after;
      return;
    }
    if (this.done.push(step) > MOST_STEPS) this.done.shift();
    this.#growing = joinable ? step : undefined;
  }

  endGesture(): void {
    this.#growing = undefined;
  }

  /** If `go` fails, the step stays where it was. */
  async travel(way: "undo" | "redo", go: (state: State) => Promise<void>): Promise<void> {
    const [from, to] = way === "undo" ? [this.done, this.undone] : [this.undone, this.done];
    const step = from.at(-1);
    if (!step) return;
    await go(way === "undo" ? step.before : step.after);
    to.push(...from.splice(from.indexOf(step), 1));
    this.endGesture();
  }
}
