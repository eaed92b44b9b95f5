import { Actor, Outcome, SetStatus } from "sinew-web/three";
import { MathUtils, Vector3 } from "three";
import { Exhibit } from "../exhibit.js";
import { generated } from "../files/load.js";
import { figure } from "../models/figure.js";
import { floor } from "../models/floor.js";
import { crate, CRATE_HEIGHT } from "../models/props.js";
import { TargetHandle } from "../targets.js";
import { addHumanoidSet } from "./library.js";

const SET = "Pick Up";
const ON_FLOOR = new Vector3(0, CRATE_HEIGHT / 2, 0.42),
  CARRIED = new Vector3(0, 1.08, 0.33);
/** Seconds into the script's round. */
const AT = { reach: 0.6, lift: 1.5, lifted: 2.9, lower: 7.5, lowered: 8.9, leave: 9.1, end: 10.8 };
const ENDS = [new Vector3(0, 0, 1.3), new Vector3(0, 0, 0)];
const GRASP = 0.05,
  FALL_SPEED = 3;
const status = new SetStatus(),
  outcome = new Outcome();

class PickUp extends Exhibit {
  readonly crate = crate();
  /** Where the handle was left, to tell whether the user has moved it since. */
  readonly #left = new Vector3(NaN, NaN, NaN);
  #held = false;

  /** The body's other goals are left unset. */
  override findHandles(): void {
    super.findHandles();
    this.handles = this.handles.filter((handle) => !(handle instanceof TargetHandle && handle.rides));
  }

  /** Lifts the crate, carries it to the other end, and puts it down. */
  #perform(actor: Actor, box: TargetHandle): void {
    const time = this.time % AT.end;
    actor.character[time > AT.reach && time < AT.leave ? "enable" : "disable"](SET);
    const up = MathUtils.smoothstep(time, AT.lift, AT.lifted) - MathUtils.smoothstep(time, AT.lower, AT.lowered);
    box.local.lerpVectors(ON_FLOOR, CARRIED, up);
    const carrying = time > AT.lifted && time < AT.lower;
    if (actor.walker?.target) actor.walkTo(carrying ? ENDS[Math.floor(this.time / AT.end) % 2] : null);
  }

  /** Out of the hands, the crate drops and stays where it is, and its handle with it. */
  #obeyHands(actor: Actor, box: TargetHandle, deltaTime: number): void {
    const solver = actor.rig.processors.find(({ set }) => set === SET);
    const reaches = solver !== undefined && actor.character.outcome(solver.key, outcome).miss < GRASP;
    this.#held = actor.character.status(SET, status).finalWeight > 0.99 && (this.#held || reaches);
    if (this.#held && this.steered && !box.touched) box.local.lerp(CARRIED, 1 - Math.exp(-3 * deltaTime));
    if (this.#held || !box.local.equals(this.#left)) return;
    const { position } = this.crate;
    if (!status.enabled) position.y = Math.max(position.y - FALL_SPEED * deltaTime, ON_FLOOR.y);
    box.moveTo(position);
  }

  override step(deltaTime: number): void {
    const { actor } = this,
      box = this.target("box");
    this.crate.visible = box?.sets.includes(SET) ?? false;
    if (!actor || !box || !this.crate.visible) {
      super.step(deltaTime);
      return;
    }
    const scripted = this.scripted && !this.steered;
    box.alwaysShown = true;
    if (Number.isNaN(this.#left.x) && !box.touched) box.local.copy(ON_FLOOR);
    // Whoever takes the crate or leads the figure off means it to be picked up.
    if (scripted) this.#perform(actor, box);
    else if (!this.switched) actor.character.enable(SET);
    if (!scripted) this.#obeyHands(actor, box, deltaTime);
    box.local.y = Math.max(box.local.y, ON_FLOOR.y);
    box.position(this.crate.position);
    super.step(deltaTime);
    if (scripted || this.#held) {
      box.position(this.crate.position);
      this.crate.quaternion.copy(actor.object.quaternion);
    }
    this.#left.copy(box.local);
  }
}

export async function pickUp(): Promise<Exhibit> {
  const asset = await generated("figure.glb", figure());
  const actor = await Actor.create(asset.gltf);
  actor.edit((builder) => addHumanoidSet(builder, SET));
  const caption = {
    title: "Pick it up",
    blurb: "One target moves the whole body: it squats and bends as far as the box needs, and keeps its balance.",
    hint: "Drag the box, and click the floor to carry it there.",
  };
  const exhibit = new PickUp(caption, asset, actor);
  exhibit.group.add(floor());
  exhibit.add(exhibit.crate);
  exhibit.eye.set(-4.2, 1.1, 2.8);
  exhibit.folded = true;
  return exhibit;
}
