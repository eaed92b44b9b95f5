// Sharing an avatar with three-vrm.
import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Builder, RigFile } from "../index.js";
import type { Proxies } from "./clips.js";
import type { ModelSource } from "./model.js";

type HumanBones = Record<string, { node: Object3D }>;

/** What Sinew takes over of three-vrm's VRM. */
interface Simulators {
  springBoneManager?: unknown;
  nodeConstraintManager?: unknown;
}

export interface Vrm extends Simulators {
  humanoid: { rawHumanBones: HumanBones; normalizedHumanBones: HumanBones };
  lookAt?: { target?: Object3D | null; update(deltaTime: number): void } | null;
  expressionManager?: { update(): void } | null;
}

export const vrmOf = (source: ModelSource): Vrm | undefined =>
  ("parser" in source ? (source.userData.vrm ?? undefined) : undefined) as Vrm | undefined;

const taken = new WeakMap<Vrm, Simulators>();

/** Stops three-vrm's springs and constraints, which Sinew runs. */
export function takeOver(vrm: Vrm): void {
  const { springBoneManager, nodeConstraintManager } = vrm;
  if (!taken.has(vrm)) taken.set(vrm, { springBoneManager, nodeConstraintManager });
  vrm.springBoneManager = vrm.nodeConstraintManager = undefined;
}

export function handBack(vrm: Vrm): void {
  Object.assign(vrm, taken.get(vrm));
  taken.delete(vrm);
}

/** three-vrm aimed the eyes before Sinew turned the head. */
export function aimEyes({ humanoid, lookAt, expressionManager }: Vrm): void {
  if (!lookAt?.target) return;
  humanoid.rawHumanBones.head.node.updateWorldMatrix(true, false);
  lookAt.update(0);
  expressionManager?.update();
}

/** Clips for an avatar move its normalised bones, which rest unturned in model space. It must be at rest. */
export function normalisedBones(root: Object3D, { humanoid }: Vrm): Proxies {
  const proxies: Proxies = new Map();
  root.updateWorldMatrix(true, true);
  for (const [tag, { node: joint }] of Object.entries(humanoid.rawHumanBones)) {
    const toParent = new Matrix4()
      .copy((joint.parent ?? root).matrixWorld)
      .invert()
      .multiply(root.matrixWorld);
    const before = new Quaternion();
    toParent.decompose(new Vector3(), before, new Vector3());
    const after = before.clone().invert().multiply(joint.quaternion);
    proxies.set(humanoid.normalizedHumanBones[tag].node.name, {
      joint,
      rotation: (key) => [...new Quaternion().fromArray(key).premultiply(before).multiply(after)],
      translation: tag === "hips" ? (key) => [...new Vector3().fromArray(key).applyMatrix4(toParent)] : undefined,
    });
  }
  return proxies;
}

/** Whether a rig stands in for an avatar's own, as one that was saved from it does. */
export function hasSecondaryMotion(builder: Builder): boolean {
  const { sets = [] } = JSON.parse(builder.write()) as RigFile;
  return sets.some(({ name, processors = [] }) => name === "VRM" || processors.some(({ type }) => type === "spring"));
}
