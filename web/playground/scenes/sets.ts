import humanoid from "sinew-web/libraries/humanoid.json?raw";
import { Actor, SetStatus } from "sinew-web/three";
import { CapsuleGeometry, type Object3D, Quaternion, Vector3 } from "three";
import { Exhibit } from "../exhibit.js";
import { generated } from "../files/load.js";
import { figure } from "../models/figure.js";
import { floor } from "../models/floor.js";
import { crate, prop } from "../models/props.js";
import { CORAL, NAVY } from "../models/puppet.js";

const TURN_SECONDS = 6;
const status = new SetStatus();

class Sets extends Exhibit {
  readonly crate = crate();
  readonly torch = prop(
    [new CapsuleGeometry(0.028, 0.55, 6, 16).rotateX(Math.PI / 2).translate(0, 0.03, 0.2), NAVY],
    [new CapsuleGeometry(0.055, 0.12, 6, 16).rotateX(Math.PI / 2).translate(0, 0.03, 0.48), CORAL],
  );

  /** Takes turns at aiming and carrying, until the user switches a set or takes a handle. */
  #perform(actor: Actor): void {
    const carrying = Math.floor(this.time / TURN_SECONDS) % 2 === 1;
    for (const set of actor.rig.names("set"))
      if (["Aim", "Grip", "Carry"].includes(set))
        actor.character[(set === "Carry") === carrying ? "enable" : "disable"](set);
  }

  /** The torch is held before the chest, and points at the aim. */
  #holdTorch(actor: Actor): void {
    const grip = this.target("grip"),
      aim = this.target("aim");
    if (!grip?.rotation || !aim || !actor.rig.text.includes('"chest"')) return;
    const chest = actor.joint("chest"),
      held = actor.object.worldToLocal(chest.localToWorld(new Vector3(-0.08, -0.03, 0.24)));
    this.lead("grip", held.x, held.y, held.z);
    const ahead = new Vector3(0, 0, 1)
      .applyQuaternion(chest.getWorldQuaternion(new Quaternion()))
      .applyQuaternion(actor.object.quaternion.clone().invert());
    const way = aim.local.clone().sub(grip.local).normalize();
    grip.rotation.setFromUnitVectors(new Vector3(0, 0, 1), aim.inUse() && way.dot(ahead) > 0.7 ? way : ahead);
  }

  #place(actor: Actor, object: Object3D, target: string): void {
    const handle = this.target(target);
    object.visible = handle !== undefined;
    if (!handle) return;
    handle.position(object.position);
    object.quaternion.multiplyQuaternions(actor.object.quaternion, handle.rotation ?? new Quaternion());
    object.scale.setScalar(
      Math.max(...handle.sets.map((set) => actor.character.status(set, status).finalWeight), 1e-3),
    );
  }

  override step(deltaTime: number): void {
    const { actor, time } = this;
    if (!actor) return;
    if (this.scripted) this.#perform(actor);
    this.lead("aim", 0.7 * Math.sin(0.9 * time), 1.4 + 0.3 * Math.sin(1.3 * time), 1.15);
    this.lead("look", 0.9 * Math.cos(0.8 * time), 1.7, 1);
    this.lead("box", 0, 1.1 + 0.08 * Math.sin(1.5 * time), 0.33);
    this.#holdTorch(actor);
    super.step(deltaTime);
    this.#place(actor, this.crate, "box");
    this.#place(actor, this.torch, "grip");
  }
}

export async function sets(): Promise<Exhibit> {
  const asset = await generated("figure.glb", figure());
  const actor = await Actor.create(asset.gltf);
  actor.edit((builder) => builder.load(humanoid).remove("Plant Feet,Pick Up,Hit Reaction,Ledge Grab").set("breath", 1));
  const caption = {
    title: "Aim, carry, and walk on",
    blurb: "Sets from the humanoid library fade in and out over the walk. Gates close Aim as its target goes behind.",
    hint: "Switch sets, drag their targets, and click the floor to walk.",
  };
  const exhibit = new Sets(caption, asset, actor);
  exhibit.group.add(floor());
  exhibit.add(exhibit.crate);
  exhibit.add(exhibit.torch);
  exhibit.eye.set(-3.1, 1.2, 4);
  exhibit.folded = true;
  return exhibit;
}
