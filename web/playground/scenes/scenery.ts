// The built-in grounds, by the names that a recording knows them by.
import type { Object3D } from "three";
import { builtIn, load } from "../files/load.js";
import { dunes, overhang, platforms } from "../models/terrain.js";

export const BUILT_IN_GROUNDS = new Map<string, () => Object3D | Promise<Object3D>>([
  ["course", course],
  ["overhang", overhang],
  ["platforms", platforms],
  ["dunes", dunes],
]);

export async function course(): Promise<Object3D> {
  return (await load(await builtIn("course.glb"))).gltf.scene;
}
