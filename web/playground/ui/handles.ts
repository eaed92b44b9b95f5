// Handles are buttons over the canvas, so that they take focus and the arrow keys as well as a drag.
import { MathUtils, Plane, Vector3 } from "three";
import type { Change } from "../exhibit.js";
import type { Handle } from "../targets.js";
import type { Stage } from "../stage.js";
import { element, find } from "./dom.js";
import { attempt } from "./message.js";

/** In the camera's axes. */
const NUDGES: Partial<Record<string, [number, number, number]>> = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
  PageUp: [0, 0, -1],
  PageDown: [0, 0, 1],
};
const UP = new Vector3(0, 1, 0);
const EDGE = 14; // pixels
const point = new Vector3();

export class HandleButtons {
  readonly #root = find("#handles", HTMLElement);
  #buttons = new Map<Handle, HTMLElement>();

  constructor(
    readonly stage: Stage,
    readonly change: Change,
  ) {}

  show(handles: readonly Handle[], size: number): void {
    this.#buttons = new Map(handles.map((handle) => [handle, this.#button(handle, size)]));
    this.#root.replaceChildren(...this.#buttons.values());
  }

  #button(handle: Handle, size: number): HTMLElement {
    const { camera } = this.stage;
    const title = "Drag it, or use the arrow keys, Page Up and Page Down";
    const button = element(
      "button",
      { className: `handle ${handle.kind}`, ariaLabel: `Move ${handle.name}`, title },
      element("span", {}, handle.name),
    );
    const move = (position: Vector3): void => {
      const to = position.clone();
      void attempt(() =>
        this.change(`moving ${handle.name}`, () => {
          handle.touched = true;
          handle.moveTo(to);
        }),
      );
    };
    button.onpointerdown = (event) => {
      handle.position(point);
      handle.touched = true;
      button.setPointerCapture(event.pointerId);
    };
    button.onpointermove = (event) => {
      if (!button.hasPointerCapture(event.pointerId)) return;
      const plane = new Plane().setFromNormalAndCoplanarPoint(
        handle.level ? UP : camera.getWorldDirection(new Vector3()),
        handle.position(point),
      );
      // Towards the horizon, the floor goes on for ever.
      const found = this.stage.rayAt(event).intersectPlane(plane, point);
      if (found && found.distanceTo(camera.position) < 2 * this.stage.view.distance) move(found);
    };
    button.onkeydown = (event) => {
      const nudge = NUDGES[event.key];
      if (!nudge) return;
      event.preventDefault();
      event.stopPropagation();
      const way = new Vector3(...nudge).applyQuaternion(camera.quaternion);
      if (handle.level) way.setY(0).normalize();
      move(handle.position(point).addScaledVector(way, size * (event.shiftKey ? 0.12 : 0.03)));
    };
    return button;
  }

  update(): void {
    const { clientWidth, clientHeight } = this.stage.canvas;
    for (const [handle, button] of this.#buttons) {
      handle.position(point).project(this.stage.camera);
      button.hidden = (!handle.inUse() || Math.abs(point.z) > 1) && !button.matches(":active");
      // One that is out of view waits at the edge, where it can still be reached.
      const x = MathUtils.clamp(((1 + point.x) / 2) * clientWidth, EDGE, clientWidth - EDGE),
        y = MathUtils.clamp(((1 - point.y) / 2) * clientHeight, EDGE, clientHeight - EDGE);
      button.style.translate = `${x}px ${y}px`;
      button.classList.toggle("flipped", x > clientWidth - 110);
    }
  }
}
