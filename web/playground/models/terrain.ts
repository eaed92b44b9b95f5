import {
  BoxGeometry,
  BufferAttribute,
  Color,
  ExtrudeGeometry,
  Group,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  Shape,
  Vector2,
} from "three";
import { floor } from "./floor.js";

export const duneHeight = (x: number, z: number): number =>
  0.9 * Math.sin(0.21 * x + 1) * Math.cos(0.17 * z) + 0.35 * Math.sin(0.43 * z + 0.3 * x);

export function dunes(): Mesh {
  const geometry = new PlaneGeometry(260, 260, 130, 130).rotateX(-Math.PI / 2),
    { position } = geometry.attributes;
  const colours = new Float32Array(3 * position.count);
  for (let vertex = 0; vertex < position.count; vertex++) {
    const y = duneHeight(position.getX(vertex), position.getZ(vertex));
    position.setY(vertex, y);
    new Color(0xd2b98f).lerp(new Color(0xecdfc2), 0.5 + 0.4 * y).toArray(colours, 3 * vertex);
  }
  geometry.setAttribute("color", new BufferAttribute(colours, 3)).computeVertexNormals();
  return Object.assign(new Mesh(geometry, new MeshLambertMaterial({ vertexColors: true })), { receiveShadow: true });
}

export const DEPTH = 3.6;
/** A wall with an overhang, seen from the side, in the order that the spider walks it. */
export const PROFILE = [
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

export function overhang(): Group {
  const shape = new Shape(PROFILE.map(([x, y]) => new Vector2(x, y)));
  const materials = [
    new MeshLambertMaterial({ color: 0x8fc9c2, emissive: 0x3d615e }),
    new MeshLambertMaterial({ color: 0xd9cbb3, emissive: 0x7a6e5c }),
  ];
  const block = new Mesh(
    new ExtrudeGeometry(shape, { depth: DEPTH, bevelEnabled: false }).translate(0, 0, -DEPTH / 2),
    materials,
  );
  block.castShadow = block.receiveShadow = true;
  return new Group().add(floor(1), block);
}

/** The middles of four platforms, in the order that they are run. They are too high to jump down from. */
export const LAP = [
  [0, 3.6, 8],
  [8, 3.2, 8],
  [8, 3.4, 0],
  [0, 3.4, 0],
];
const PLATFORM_WIDTH = 6.8;

export function platforms(): Group {
  const blocks = LAP.map(([x, top, z], index) => {
    const block = new Mesh(
      new BoxGeometry(PLATFORM_WIDTH, top, PLATFORM_WIDTH).translate(x, top / 2, z),
      new MeshLambertMaterial({ color: index % 2 ? 0xd9cbb3 : 0x8fc9c2, emissive: 0x2a2f2c }),
    );
    return Object.assign(block, { castShadow: true, receiveShadow: true });
  });
  return new Group().add(floor(1), ...blocks);
}
