// Sinew for any renderer, or none. "sinew-web/three" adapts it to three.js.
import { readText } from "./memory.js";
import { wasm } from "./module.js";

export { Builder, type Finding, type ProcessorFile, type RigFile, type RigSource, type SetFile } from "./builder.js";
export { Character } from "./character.js";
export { type Cycle, CYCLE_KINDS, type CycleKind, type CycleOptions } from "./cycles.js";
export {
  Ground,
  type GroundQueries,
  Hit,
  HostGround,
  MeshGround,
  MeshGroup,
  type MeshOptions,
  type Ray,
  type Sphere,
} from "./ground.js";
export { drawLines, drawnLines, LINE_FLOATS, LINE_KINDS, type LineKind } from "./lines.js";
export type { WasmSource } from "./locate.js";
export { init } from "./module.js";
export { Body, CharacterEvent, Foot, Outcome, SetStatus, Style } from "./results.js";
export { type Kind, type Processor, Rig } from "./rig.js";
export { describeSettings, type Setting, settingsOf, type SettingTable, type SettingValue } from "./settings.js";
export { type Channel, Clip, Skeleton, type SkeletonOptions, type Skin } from "./skeleton.js";
export { MATRIX_FLOATS, type Placement, POSE_FLOATS, type Rotation, SinewError, type Vector } from "./types.js";
export { update } from "./update.js";
export { Route, Walker } from "./walker.js";

export function version(): string {
  return readText(wasm.sinew_version());
}
