import { Actor, Body, createGround } from "sinew-web/three";
import { Vector3 } from "three";
import { Exhibit } from "../exhibit.js";
import { generated } from "../files/load.js";
import { figure } from "../models/figure.js";
import { LAP, platforms } from "../models/terrain.js";
import { addHumanoidSet } from "./library.js";

/** Leg lengths a second. */
const JUMP_SPEED = 5,
  SHOVE_SPEED = 5;
const FALLEN = 0.5;
const body = new Body();

class Jump extends Exhibit {
  #side = 1;

  override readonly actions = [
    { label: "Jump", code: "KeyJ", act: () => this.#jump() },
    { label: "Shove", code: "KeyK", act: () => this.#shove() },
  ];

  override step(deltaTime: number): void {
    // One that has come down to the floor cannot get up again.
    const { walker, tour } = this;
    if (walker && !walker.body(body).airborne && body.ground.y < FALLEN) {
      this.standAt(tour[tour.length - 1], tour[0]);
      this.walkTour(tour);
      this.steered = false;
    }
    super.step(deltaTime);
  }

  #jump(): void {
    const { walker, actor } = this;
    if (!walker || !actor || walker.body(body).airborne) return;
    // Only a walker that steers can jump, and one that has no goal does not steer.
    if (walker.target && body.standing && !actor.onRoute) actor.walkTo(body.ground);
    walker.setVelocity(new Vector3().copy(body.velocity).setY(JUMP_SPEED * body.legLength));
  }

  /** From its left and its right in turn. */
  #shove(): void {
    const { walker, actor } = this;
    if (!walker || !actor) return;
    this.#side *= -1;
    const impulse = new Vector3(this.#side * SHOVE_SPEED * walker.body(body).legLength, 0, 0);
    actor.character.hit("chest", impulse.applyQuaternion(actor.object.quaternion));
  }
}

export async function jump(): Promise<Exhibit> {
  const asset = await generated("figure.glb", figure()),
    land = platforms();
  const actor = await Actor.create(asset.gltf, { ground: await createGround(land) });
  actor.edit((builder) => {
    addHumanoidSet(builder, "Hit Reaction").set("Hit Reaction.active", true);
    builder.set("walker.speed", 3.2).set("walker.max_jump", 2.5);
  });
  const caption = {
    title: "Run, jump, stagger",
    blurb: "It sees each gap coming, fits a leap to it, and soaks up the landing. A shove makes it step to stay up.",
    hint: "Press Jump (J) or Shove (K), and click the ground to steer.",
  };
  const exhibit = new Jump(caption, asset, actor);
  exhibit.group.add(land);
  exhibit.scenery = { builtIn: "platforms" };
  const lap = LAP.map((point) => new Vector3(...point));
  exhibit.standAt(lap[lap.length - 1], lap[0]);
  exhibit.walkTour(lap);
  exhibit.eye.set(-6.2, 2.2, 2.6);
  exhibit.radius = 1.5;
  exhibit.featured = ["max_jump", "gravity", "stagger"].map((name) => `Walk.walker.${name}`);
  return exhibit;
}
