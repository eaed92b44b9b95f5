import type { Actor } from "sinew-web/three";
import { addAnimations, topJoints, withTravel } from "./animations.js";
import type { GltfFile, Scenery } from "./glb.js";

const SHORTEST_FRAME = 1 / 90;
const MOST_SECONDS = 120,
  MOST_FLOATS = 50e6;

/** Records an actor into its own file, as the command would: the input, plus an animation called "sinew". */
export class Recorder {
  readonly #times: number[] = [];
  readonly #poses: Float32Array[] = [];
  readonly #tops: number[];
  seconds = 0;

  constructor(
    readonly actor: Actor,
    readonly source: GltfFile,
  ) {
    this.#tops = topJoints(actor, source);
    this.sample(0);
  }

  get full(): boolean {
    return this.seconds >= MOST_SECONDS || this.#poses.length * this.#poses[0].length > MOST_FLOATS;
  }

  sample(deltaTime: number): void {
    this.seconds += deltaTime;
    if (this.seconds - (this.#times.at(-1) ?? -1) < SHORTEST_FRAME) return;
    const { character } = this.actor;
    this.#times.push(this.seconds);
    this.#poses.push(withTravel(character.pose, character.worldPose(), this.#tops));
  }

  finish(scenery: Scenery | undefined): Promise<ArrayBuffer> {
    const take = { name: "sinew", times: this.#times, poses: this.#poses, scenery };
    return addAnimations(this.source, this.actor.rig.skeleton.rest, [take]);
  }
}
