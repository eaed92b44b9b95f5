import { DebugLines, LINE_COLOURS, type LineKind } from "sinew-web/three";
import { Color, type InterleavedBufferAttribute } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Exhibit } from "../exhibit.js";
import { element, find } from "./dom.js";

const LAYERS = {
  Bones: ["bone"],
  Goals: ["goal", "pole", "gate"],
  Limits: ["limit"],
  Colliders: ["collider"],
  Footholds: ["foothold"],
  Probes: ["probe"],
} satisfies Record<string, LineKind[]>;
export type Layer = keyof typeof LAYERS;

const MOST_LINES = 20_000;

/** The switches for debug drawing, and its lines, made thicker than WebGL's own. */
export class Layers {
  readonly #positions = new Float32Array(6 * MOST_LINES);
  readonly #colours = new Float32Array(6 * MOST_LINES);
  readonly object = new LineSegments2(
    new LineSegmentsGeometry().setPositions(this.#positions).setColors(this.#colours),
    new LineMaterial({ linewidth: 2, vertexColors: true, depthTest: false, transparent: true, toneMapped: false }),
  );
  readonly #source = new DebugLines();
  readonly #buttons = new Map<Layer, HTMLElement>();

  constructor() {
    this.object.frustumCulled = false;
    this.object.renderOrder = 10;
    for (const layer of Object.keys(LAYERS) as Layer[]) {
      const button = element("button", { onclick: () => this.#switch(layer, button.ariaPressed !== "true") }, layer);
      button.style.setProperty("--colour", new Color(LINE_COLOURS[LAYERS[layer][0]]).getStyle());
      this.#buttons.set(layer, button);
    }
    find("#layers", HTMLElement).append(...this.#buttons.values());
  }

  #switch(layer: Layer, on: boolean): void {
    this.#buttons.get(layer)?.setAttribute("aria-pressed", String(on));
    for (const kind of LAYERS[layer]) this.#source.kinds[on ? "add" : "delete"](kind);
  }

  show({ layers, actor }: Exhibit): void {
    for (const layer of this.#buttons.keys()) this.#switch(layer, layers.includes(layer));
    find("#layers", HTMLElement).hidden = !actor;
  }

  update({ actor }: Exhibit): void {
    this.object.visible = actor !== undefined && this.#source.kinds.size > 0;
    if (!actor || !this.object.visible) return;
    this.#source.update(actor);
    const { attributes, drawRange } = this.#source.geometry;
    const { geometry } = this.object;
    geometry.instanceCount = Math.min(drawRange.count / 2, MOST_LINES);
    for (const [from, to] of [
      ["position", "instanceStart"],
      ["color", "instanceColorStart"],
    ]) {
      const { data } = geometry.attributes[to] as InterleavedBufferAttribute;
      data.array.set(attributes[from].array.subarray(0, 6 * geometry.instanceCount));
      data.addUpdateRange(0, 6 * geometry.instanceCount);
      data.needsUpdate = true;
    }
  }
}
