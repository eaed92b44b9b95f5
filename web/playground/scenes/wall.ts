import { Actor, createGround } from "sinew-web/three";
import { ExtrudeGeometry, Group, Mesh, MeshLambertMaterial, Shape, Vector2, Vector3 } from "three";
import { Exhibit, STEERING_HINT } from "../exhibit.js";
import { generated } from "../files/load.js";
import { spider } from "../models/bugs.js";
import { floor } from "../models/floor.js";

const DEPTH = 3.6;
/** A wall with an overhang, seen from the side, in the order that the spider walks it. */
const PROFILE = [
  [0, 0],
  [0, 3.8],
  [3.6, 3.8],
  [4.2, 4.4],
  [4.2, 5],
  [3.6, 5.6],
  [-1.6, 5.6],
  [-2.6, 4.6],
  [-2.6, 0],
];

export async function wall(): Promise<Exhibit> {
  const asset = await generated("spider.glb", spider());
  const shape = new Shape(PROFILE.map(([x, y]) => new Vector2(x, y)));
  const materials = [
    new MeshLambertMaterial({ color: 0x8fc9c2, emissive: 0x3d615e }),
    new MeshLambertMaterial({ color: 0xd9cbb3, emissive: 0x7a6e5c }),
  ];
  const block = new Mesh(
    new ExtrudeGeometry(shape, { depth: DEPTH, bevelEnabled: false }).translate(0, 0, -DEPTH / 2),
    materials,
  );
  const room = new Group().add(floor(1));
  const rig = { version: 1, sets: [{ name: "Walk", processors: [{ type: "walker", climb: "on", speed: 1.4 }] }] };
  const actor = await Actor.create(asset.gltf, { rig });
  const caption = {
    title: "Up walls, across ceilings",
    blurb: "Each foot probes for a hold of its own, round inner and outer corners, and the body follows the feet.",
    hint: STEERING_HINT,
  };
  const exhibit = new Exhibit(caption, asset, actor);
  block.castShadow = block.receiveShadow = true;
  exhibit.group.add(room.add(block));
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
  actor.walkAlong(home.slice(-2), { jump: true });
  exhibit.walkTour([...faces, ...home]);
  exhibit.eye.set(6.4, 0.9, 7.6);
  exhibit.layers = ["Footholds"];
  return exhibit;
}
