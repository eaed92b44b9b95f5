// Sinew for three.js.
export * from "../index.js";
export { Actor, type ActorOptions } from "./actor.js";
export type { StyleChoice, Styles } from "./compile.js";
export { DebugLines, LINE_COLOURS } from "./debug.js";
export { createGround } from "./ground.js";
export type { ModelSource } from "./model.js";
