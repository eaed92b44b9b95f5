import { BufferAttribute, BufferGeometry, Color, DynamicDrawUsage, LineBasicMaterial, LineSegments } from "three";
import { drawLines, drawnLines, LINE_FLOATS, LINE_KINDS, type LineKind } from "../index.js";
import type { Actor } from "./actor.js";

export const LINE_COLOURS: Readonly<Record<LineKind, number>> = {
  bone: 0xffffff,
  goal: 0xff6a2b,
  pole: 0x9b5de5,
  limit: 0xffc21a,
  collider: 0x19b5fe,
  foothold: 0xf0386b,
  probe: 0x3d5afe,
  gate: 0x8a94a6,
};
const colours = LINE_KINDS.map((kind) => new Color(LINE_COLOURS[kind]));

/** Shows what an actor's processors are doing. Its lines are in world space, so add it to the scene itself. */
export class DebugLines extends LineSegments {
  /** The kinds of line to show. */
  readonly kinds = new Set<LineKind>(LINE_KINDS);
  #capacity = -1;

  constructor() {
    super(
      new BufferGeometry(),
      new LineBasicMaterial({ vertexColors: true, depthTest: false, transparent: true, toneMapped: false }),
    );
    this.frustumCulled = false;
    this.renderOrder = 1000;
  }

  #reserve(lines: number): void {
    if (lines <= this.#capacity) return;
    this.#capacity = 2 * lines;
    this.geometry.dispose();
    for (const name of ["position", "color"])
      this.geometry.setAttribute(
        name,
        new BufferAttribute(new Float32Array(6 * this.#capacity), 3).setUsage(DynamicDrawUsage),
      );
  }

  /** Call it after the actor's update. */
  update(actor: Actor): void {
    const count = drawLines(actor.character),
      lines = drawnLines();
    this.#reserve(count);
    const { position, color } = this.geometry.attributes;
    let end = 0;
    for (let at = 0; at < count * LINE_FLOATS; at += LINE_FLOATS) {
      const kind = lines[at + 6];
      if (!this.kinds.has(LINE_KINDS[kind])) continue;
      for (let i = 0; i < 6; i++) position.array[end + i] = lines[at + i];
      colours[kind].toArray(color.array, end);
      colours[kind].toArray(color.array, end + 3);
      end += 6;
    }
    this.geometry.setDrawRange(0, end / 3);
    position.needsUpdate = color.needsUpdate = true;
  }
}
