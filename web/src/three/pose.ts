// Carries poses between three.js objects and a character.
//
// A mixer writes only the channels that it has, and only when they change. So a channel that still holds Sinew's
// last output keeps its earlier input: else each frame would be solved on top of the last.
import type { Object3D, Quaternion, Vector3 } from "three";
import { POSE_FLOATS } from "../index.js";

const ROTATION = 3,
  SCALE = 7;
const { fround } = Math;

function holdsVector(vector: Vector3, pose: Float32Array, at: number): boolean {
  return fround(vector.x) === pose[at] && fround(vector.y) === pose[at + 1] && fround(vector.z) === pose[at + 2];
}

function holdsRotation(turn: Quaternion, pose: Float32Array, at: number): boolean {
  return (
    fround(turn.x) === pose[at] &&
    fround(turn.y) === pose[at + 1] &&
    fround(turn.z) === pose[at + 2] &&
    fround(turn.w) === pose[at + 3]
  );
}

/** Takes what the host has changed since the joints were given `shown`. */
export function readPose(joints: readonly Object3D[], shown: Float32Array, input: Float32Array): void {
  for (let id = 0, at = 0; id < joints.length; id++, at += POSE_FLOATS) {
    const { position, quaternion, scale } = joints[id];
    if (!holdsVector(position, shown, at)) position.toArray(input, at);
    if (!holdsRotation(quaternion, shown, at + ROTATION)) quaternion.toArray(input, at + ROTATION);
    if (!holdsVector(scale, shown, at + SCALE)) scale.toArray(input, at + SCALE);
  }
}

export function writePose(joints: readonly Object3D[], pose: Float32Array): void {
  for (let id = 0, at = 0; id < joints.length; id++, at += POSE_FLOATS) {
    const joint = joints[id];
    const { position, quaternion, scale } = joint;
    if (!holdsVector(position, pose, at)) position.fromArray(pose, at);
    if (!holdsRotation(quaternion, pose, at + ROTATION)) quaternion.fromArray(pose, at + ROTATION);
    if (!holdsVector(scale, pose, at + SCALE)) scale.fromArray(pose, at + SCALE);
    if (!joint.matrixAutoUpdate) joint.updateMatrix();
  }
}
