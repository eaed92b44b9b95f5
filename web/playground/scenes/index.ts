import type { Exhibit } from "../exhibit.js";
import type { Source } from "../files/load.js";
import type { Own } from "../files/open.js";
import { arms } from "./arms.js";
import { crowd } from "./crowd.js";
import { jump } from "./jump.js";
import { pickUp } from "./pick-up.js";
import { pole } from "./pole.js";
import { sets } from "./sets.js";
import { walk } from "./walk.js";
import { wall } from "./wall.js";
import { wind } from "./wind.js";

export interface Scene {
  id: string;
  label: string;
  make(own: Own): Promise<Exhibit>;
  /** What the user's changes are kept under. */
  key(own: Own): string;
}

export const OWN_SCENE = "yours";

/** A model that is exported again keeps its tuning, and another "scene.gltf" does not take it. */
function modelKey({ name, file }: Source): string {
  let hash = 0;
  for (const letter of (file.json.nodes ?? []).map((node) => node.name).join())
    hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 0;
  return `${name}/${hash}`;
}

const builtIn = (id: string, label: string, make: () => Promise<Exhibit>): Scene => ({
  id,
  label,
  make,
  key: () => id,
});

const SCENES: Scene[] = [
  builtIn("walk", "Walk", () => walk({})),
  builtIn("wall", "Climb", wall),
  builtIn("jump", "Jump", jump),
  builtIn("arms", "Robot arms", arms),
  builtIn("pole", "Pole angle", pole),
  builtIn("wind", "Wind", wind),
  builtIn("sets", "Aim and carry", sets),
  builtIn("pick-up", "Pick up", pickUp),
  builtIn("crowd", "Crowd", crowd),
  { id: OWN_SCENE, label: "Your files", make: walk, key: ({ model }) => (model ? modelKey(model) : "walk") },
];

export function scenesWith({ model, ground }: Own): Scene[] {
  return SCENES.filter(({ id }) => id !== OWN_SCENE || model || ground);
}

export function sceneFor(hash: string, own: Own): Scene {
  return scenesWith(own).find(({ id }) => `#${id}` === hash) ?? SCENES[0];
}
