import { Actor, createGround } from "sinew-web/three";
import { Vector3 } from "three";
import { Exhibit, STEERING_HINT } from "../exhibit.js";
import { generated } from "../files/load.js";
import { spider } from "../models/bugs.js";
import { DEPTH, overhang, PROFILE } from "../models/terrain.js";

export async function wall(): Promise<Exhibit> {
  const asset = await generated("spider.glb", spider());
  const room = overhang();
  const rig = { version: 1, sets: [{ name: "Walk", processors: [{ type: "walker", climb: "on", speed: 1.4 }] }] };
  const actor = await Actor.create(asset.gltf, { rig });
  const caption = {
    title: "Up walls, across ceilings",
    blurb: "Each foot probes for a hold of its own, round inner and outer corners, and the body follows the feet.",
    hint: STEERING_HINT,
  };
  const exhibit = new Exhibit(caption, asset, actor);
  exhibit.group.add(room);
  exhibit.scenery = { builtIn: "overhang" };
  actor.ground = await createGround(room);
  const lane = 0.2,
    front = DEPTH / 2;
  const faces = PROFILE.slice(1, 6).map(
    ([x, y], i) => new Vector3((x + PROFILE[i][0]) / 2, (y + PROFILE[i][1]) / 2, lane),
  );
  // It comes down the side that faces the camera.
  const home = [
    [1, 5.6, lane],
    [-1, 5.6, lane],
    [-1.2, 4.4, front],
    [-1.2, 1, front],
    [-1.2, 0, front + 1.8],
    [3, 0, front + 1.8],
    [3, 0, lane],
    [1.5, 0, lane],
  ].map((point) => new Vector3(...point));
  exhibit.standAt(home[home.length - 2], home[home.length - 1]);
  exhibit.walkTour([...faces, ...home]);
  exhibit.eye.set(6.4, 0.9, 7.6);
  exhibit.layers = ["Footholds"];
  return exhibit;
}
