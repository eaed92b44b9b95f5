import humanoid from "sinew-web/libraries/humanoid.json?raw";
import { Builder, type RigFile } from "sinew-web/three";

/** Adds one set of the humanoid library. */
export function addHumanoidSet(builder: Builder, set: string): Builder {
  const library = new Builder().read(humanoid),
    { sets = [] } = JSON.parse(library.write()) as RigFile;
  library.dispose();
  return builder.load(humanoid).remove(sets.flatMap(({ name }) => (name === set ? [] : name)).join());
}
