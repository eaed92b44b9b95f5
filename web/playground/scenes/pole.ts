import { Actor } from "sinew-web/three";
import { Exhibit } from "../exhibit.js";
import { generated } from "../files/load.js";
import { floor } from "../models/floor.js";
import { leg } from "../models/machines.js";

const RIG = {
  version: 1,
  sets: [
    {
      name: "Leg",
      enable_time: 0.4,
      disable_time: 0.4,
      processors: [
        { type: "two_bone", root: "hip", tip: "ankle", target: "foot", pole: "pole", pole_angle: 90, soften: 0.05 },
      ],
    },
  ],
};

class Pole extends Exhibit {
  override step(deltaTime: number): void {
    const { time } = this;
    this.lead("foot", 0, 0.55 + 0.15 * Math.sin(1.7 * time), 0.1 + 0.3 * Math.cos(1.7 * time));
    this.lead("pole", 0.9 * Math.sin(0.7 * time), 1.2, 1.15);
    super.step(deltaTime);
  }
}

export async function pole(): Promise<Exhibit> {
  const asset = await generated("leg.glb", leg());
  const caption = {
    title: "Poles, as Blender has them",
    blurb:
      "The knee turns to the pole, offset by the pole angle. A number means what it does in Blender; “rest” finds the one that leaves the rest pose alone.",
    hint: "Drag the foot and the pole, and slide the pole angle.",
  };
  const exhibit = new Pole(caption, asset, await Actor.create(asset.gltf, { rig: RIG }));
  exhibit.group.add(floor());
  exhibit.centre.set(0, 1.05, 0.1);
  exhibit.eye.set(-4.1, 1.1, 3);
  exhibit.layers = ["Goals"];
  exhibit.featured = ["Leg.two_bone.soften", "Leg.two_bone.stretch"];
  return exhibit;
}
