import type { Character } from "./character.js";
import { type Cycle, type CycleKind, type CycleOptions, makeCycle } from "./cycles.js";
import type { Pointer } from "./exports.js";
import { type Ground, rethrowFromGround } from "./ground.js";
import { allocate, check, getInt, heap, putInt, putPoint, putVector, readText } from "./memory.js";
import { ERROR, FIRST, wasm } from "./module.js";
import { Resource } from "./resource.js";
import { Body, Foot, Style } from "./results.js";
import type { Clip } from "./skeleton.js";
import { BODY, ERROR as ERROR_LAYOUT, FOOT, POINT, ROUTE, STYLE } from "./structs.js";
import { SinewError, type Vector } from "./types.js";

// A route's points follow it, aligned for their doubles.
const POINTS_AT = 8 * Math.ceil(ROUTE.bytes / 8);

/** A path in world space, and one walker's progress along it. */
export class Route extends Resource {
  /** A `closed` one leads from its last point back to its first, and never ends. */
  constructor(points: readonly Readonly<Vector>[], { closed = false } = {}) {
    if (points.length === 0) throw new SinewError("a path needs at least one point");
    if (closed && points.length < 2) throw new SinewError("a closed path needs at least two points");
    super(allocate(POINTS_AT + points.length * POINT.bytes));
    const first = this.pointer + POINTS_AT;
    putInt(this.pointer, ROUTE.bytes);
    putInt(this.pointer + ROUTE.points, first);
    putInt(this.pointer + ROUTE.count, points.length);
    heap().setUint8(this.pointer + ROUTE.closed, closed ? 1 : 0);
    points.forEach((point, index) => putPoint(first + index * POINT.bytes, point));
  }

  /** The point that the walker heads for. */
  get next(): number {
    return getInt(this.pointer + ROUTE.next);
  }

  set next(index: number) {
    putInt(this.pointer + ROUTE.next, index);
  }

  protected destroy(pointer: Pointer): void {
    wasm.free(pointer);
  }
}

/** Steers a character's walker, and reads back what it did. */
export class Walker {
  /** Its processor's key. */
  readonly key: string;
  /** The name of its target, unless it follows a joint. */
  readonly target: string | undefined;
  readonly #id: number;
  /** Read once, since decoding text makes garbage. */
  readonly #styles: Pick<Style, "name" | "group">[] = [];

  /** The rig's first walker, unless `key` names one. */
  constructor(
    readonly character: Character,
    key?: string,
  ) {
    const { rig } = character;
    const wanted = key === undefined ? undefined : rig.name("processor", rig.find("processor", key));
    const processor = rig.processors.find((each) => each.type === "walker" && each.key === (wanted ?? each.key));
    if (!processor)
      throw new SinewError(
        wanted ? `${wanted} is not a walker` : `the rig has no walker; add {"type": "walker"} to a set`,
      );
    this.key = processor.key;
    this.#id = rig.find("processor", this.key);
    const target = processor.file.target ?? rig.setting(`${this.key}.target`).default;
    this.target = typeof target === "string" ? target : undefined;
    while (this.#askStyle(this.#styles.length, 0)) {
      const parameter = getInt(FIRST + STYLE.parameter);
      const name = readText(getInt(FIRST + STYLE.name));
      this.#styles.push({ name, group: parameter < 0 ? undefined : rig.name("parameter", parameter) });
    }
  }

  #askStyle(index: number, error: Pointer): number {
    putInt(FIRST, STYLE.bytes);
    return wasm.sinew_walker_style(this.character.pointer, this.#id, index, FIRST, error);
  }

  body(result = new Body()): Body {
    putInt(FIRST, BODY.bytes);
    check(wasm.sinew_walker_body(this.character.pointer, this.#id, FIRST, ERROR));
    return result.read(FIRST);
  }

  /** In the world, at its next update, if it steers. One that rises by more than a leg length a second is a jump. */
  setVelocity(velocity: Readonly<Vector>): void {
    check(wasm.sinew_walker_set_velocity(this.character.pointer, this.#id, putVector(FIRST, velocity), ERROR));
  }

  foot(leg: number, result = new Foot()): Foot {
    putInt(FIRST, FOOT.bytes);
    check(wasm.sinew_walker_foot(this.character.pointer, this.#id, leg, FIRST, ERROR));
    return result.read(FIRST);
  }

  legNames(): string[] {
    return Array.from({ length: this.body().legCount }, (_, leg) => {
      this.foot(leg);
      return readText(getInt(FIRST + FOOT.name));
    });
  }

  /** With their weights in the last update. None when it uses the built-in gaits. */
  styles(results: Style[] = []): Style[] {
    if (results.length > this.#styles.length) results.length = this.#styles.length;
    for (let i = 0; i < this.#styles.length; i++) {
      check(this.#askStyle(i, ERROR));
      const style = (results[i] ??= new Style()).read(FIRST);
      style.name = this.#styles[i].name;
      style.group = this.#styles[i].group;
    }
    return results;
  }

  /** What a clip would be as a style. It throws, with the reason, for one that is no cycle. */
  analyse(clip: Clip): Style {
    if (clip.skeleton !== this.character.rig.skeleton) throw new SinewError("the clip is for another skeleton");
    putInt(FIRST, STYLE.bytes);
    if (wasm.sinew_walker_analyse(this.character.rig.pointer, this.#id, clip.pointer, FIRST, ERROR))
      return new Style().read(FIRST);
    throw new SinewError(`the clip is no cycle: it ${readText(ERROR + ERROR_LAYOUT.message)}`);
  }

  /** A loop of how it moves with its present settings, over `input`. The character itself is left as it is. */
  cycle(kind: CycleKind, options: CycleOptions = {}): Cycle {
    return makeCycle(this.character, this.#id, kind, options);
  }

  /** Moves each point to the surface nearest to it, and stands the character on the first, facing the second. */
  start(route: Route, ground?: Ground): void {
    const started = wasm.sinew_walker_start(
      this.character.pointer,
      this.#id,
      ground ? ground.queries : 0,
      route.pointer,
      ERROR,
    );
    rethrowFromGround();
    check(started);
  }

  /** Sets the walker's target; call it before each update. True once it stands at the last point. */
  follow(route: Route): boolean {
    check(wasm.sinew_walker_advance(this.character.pointer, this.#id, route.pointer, FIRST, ERROR));
    return heap().getUint8(FIRST) !== 0;
  }
}
