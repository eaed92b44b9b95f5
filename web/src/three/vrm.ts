import type { Builder, RigFile } from "../index.js";
import type { ModelSource } from "./model.js";

/** What Sinew takes over of three-vrm's VRM. */
interface Simulators {
  springBoneManager?: unknown;
  nodeConstraintManager?: unknown;
}

/** Stops three-vrm's springs and constraints, which Sinew runs. Returns what starts them again. */
export function takeOverVrm(source: ModelSource): () => void {
  const vrm = ("parser" in source ? source.userData.vrm : undefined) as Simulators | undefined;
  if (!vrm) return () => undefined;
  const { springBoneManager, nodeConstraintManager } = vrm;
  vrm.springBoneManager = vrm.nodeConstraintManager = undefined;
  return () => Object.assign(vrm, { springBoneManager, nodeConstraintManager });
}

/** Whether a rig stands in for an avatar's own, as one that was saved from it does. */
export function hasSecondaryMotion(builder: Builder): boolean {
  const { sets = [] } = JSON.parse(builder.write()) as RigFile;
  return sets.some(({ name, processors = [] }) => name === "VRM" || processors.some(({ type }) => type === "spring"));
}
