import { type BufferGeometry, Group, Mesh, MeshStandardMaterial } from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { AMBER, CREAM } from "./puppet.js";

export const CRATE_HEIGHT = 0.28;

export function prop(...parts: [BufferGeometry, number][]): Group {
  return new Group().add(
    ...parts.map(([shape, color]) => new Mesh(shape, new MeshStandardMaterial({ color, roughness: 0.55 }))),
  );
}

/** As wide as the humanoid library holds the figure's hands apart. */
export function crate(): Group {
  return prop(
    [new RoundedBoxGeometry(0.36, CRATE_HEIGHT, 0.28, 3, 0.02), AMBER],
    [new RoundedBoxGeometry(0.07, CRATE_HEIGHT + 0.006, 0.286, 3, 0.02), CREAM],
  );
}
