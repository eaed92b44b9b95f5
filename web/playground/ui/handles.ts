// Handles are buttons over the canvas, so that they take focus and the arrow keys as well as a drag.
import { Plane, Vector3 } from "three";
import type { Handle } from "../targets.js";
import type { Stage } from "../stage.js";
import { element, find } from "./dom.js";

/** In the camera's axes. */
const NUDGES: Partial<Record<string, [number, number, number]>> = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, 1, 0],
  ArrowDown: [0, -1, 0],
  PageUp: [0, 0, -1],
  PageDown: [0, 0, 1],
};
const point = new Vector3();

export class HandleButtons {
  readonly #root = find("#handles", HTMLElement);
  #buttons = new Map<Handle, HTMLElement>();

  constructor(
    readonly stage: Stage,
    readonly onMove: () => void,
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
    const move = (to: Vector3): void => {
      handle.touched = true;
      handle.moveTo(to);
      this.onMove();
    };
    button.onpointerdown = (event) => {
      handle.touched = true;
      button.setPointerCapture(event.pointerId);
    };
    button.onpointermove = (event) => {
      if (!button.hasPointerCapture(event.pointerId)) return;
      const plane = new Plane().setFromNormalAndCoplanarPoint(
        camera.getWorldDirection(new Vector3()),
        handle.position(point),
      );
      if (this.stage.rayAt(event).intersectPlane(plane, point)) move(point);
    };
    button.onkeydown = (event) => {
      const nudge = NUDGES[event.key];
      if (!nudge) return;
      event.preventDefault();
      event.stopPropagation();
      move(
        handle
          .position(point)
          .addScaledVector(
            new Vector3(...nudge).applyQuaternion(camera.quaternion),
            size * (event.shiftKey ? 0.12 : 0.03),
          ),
      );
    };
    return button;
  }

  update(): void {
    const { clientWidth, clientHeight } = this.stage.canvas;
    for (const [handle, button] of this.#buttons) {
      handle.position(point).project(this.stage.camera);
      button.hidden = !handle.inUse() || Math.abs(point.z) > 1;
      // One that is out of view waits at the edge, where it can still be reached.
      point.clampScalar(-0.97, 0.97);
      button.style.translate = `${((1 + point.x) / 2) * clientWidth}px ${((1 - point.y) / 2) * clientHeight}px`;
    }
  }
}
