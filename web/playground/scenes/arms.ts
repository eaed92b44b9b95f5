import { Actor } from "sinew-web/three";
import { Exhibit } from "../exhibit.js";
import { generated } from "../files/load.js";
import { floor } from "../models/floor.js";
import { robotArms } from "../models/machines.js";

const hinge = (axis: number[], min: number, max: number): object => ({ type: "hinge", axis, min, max });
const Y = [0, 1, 0],
  Z = [0, 0, 1];

const RIG = {
  version: 1,
  limits: {
    main_turntable: hinge(Y, -100, 100),
    main_shoulder: hinge(Z, -75, 45),
    main_elbow: hinge(Z, -65, 60),
    main_wrist: hinge(Z, -60, 70),
    helper_turntable: hinge(Y, -100, 100),
    helper_shoulder: hinge(Z, -45, 60),
    helper_elbow: hinge(Z, -35, 80),
    helper_wrist: hinge(Z, -30, 90),
  },
  sets: [
    {
      name: "Arms",
      enable_time: 0.5,
      disable_time: 0.5,
      processors: [
        { type: "offset", name: "helper_base", joint: "helper_plate" },
        { type: "chain", name: "helper", root: "helper_turntable", tip: "helper_tip", target: { joint: "socket" } },
        { type: "chain", name: "main", root: "main_turntable", tip: "main_tip", target: "tool" },
      ],
    },
  ],
};

class Arms extends Exhibit {
  override findHandles(): void {
    super.findHandles();
    for (const handle of this.handles) handle.level = handle.kind === "offset";
  }

  override step(deltaTime: number): void {
    const { time } = this;
    this.lead(
      "tool",
      0.25 + 0.25 * Math.sin(1.1 * time),
      0.85 + 0.35 * Math.sin(0.8 * time),
      0.25 + 0.55 * Math.cos(0.55 * time),
    );
    super.step(deltaTime);
  }
}

export async function arms(): Promise<Exhibit> {
  const asset = await generated("arms.glb", robotArms());
  const caption = {
    title: "Dependent chains",
    blurb:
      "The green arm holds a socket on the orange one. It is listed first, but Sinew sees the dependency and solves it last, so it never lags.",
    hint: "Drag the tool, or the green arm’s base.",
  };
  const exhibit = new Arms(caption, asset, await Actor.create(asset.gltf, { rig: RIG }));
  exhibit.group.add(floor());
  exhibit.centre.set(-0.1, 1.05, 0);
  exhibit.eye.set(1.5, 1.3, 5.6);
  exhibit.layers = ["Limits"];
  return exhibit;
}
