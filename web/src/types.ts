/** Any object with these members will do, such as three.js's Vector3. */
export interface Vector {
  x: number;
  y: number;
  z: number;
}
export interface Rotation {
  x: number;
  y: number;
  z: number;
  w: number;
}

/** Something rigid in the world: a character's root, or a moving surface. */
export interface Placement {
  position: Vector;
  rotation: Rotation;
  /** Above zero. */
  scale: number;
}

export const vector = (): Vector => ({ x: 0, y: 0, z: 0 });
export const rotation = (): Rotation => ({ x: 0, y: 0, z: 0, w: 1 });
export const placement = (): Placement => ({ position: vector(), rotation: rotation(), scale: 1 });

/** Floats for each joint of a pose: translation, rotation as x, y, z, w, and scale. */
export const POSE_FLOATS = 10;
/** Floats for each joint's matrix: where it sends the three axes, and the origin. */
export const MATRIX_FLOATS = 12;

/** Bad input. The message gives the place, the cause and, where there is one, the cure. */
export class SinewError extends Error {
  override readonly name = "SinewError";
}
