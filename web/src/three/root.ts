import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import { type Character, SinewError } from "../index.js";

const MOST_UNEVENNESS = 1e-3;
const matrix = new Matrix4(),
  inverse = new Matrix4(),
  scale = new Vector3(),
  unused = new Vector3();

/** Keeps an object's place in the world and a character's root the same, whichever of them moves. */
export class RootLink {
  readonly #seen = new Matrix4();
  readonly #given = { position: new Vector3(), rotation: new Quaternion(), scale: 1 };
  readonly #solved = { position: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 }, scale: 1 };
  readonly #before = { position: { x: 0, y: 0, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 }, scale: 1 };

  constructor(readonly object: Object3D) {}

  /** From the object to the character. */
  push(character: Character, teleport: boolean): void {
    const { object } = this;
    object.updateWorldMatrix(true, false);
    if (teleport || !this.#seen.equals(object.matrixWorld)) {
      object.matrixWorld.decompose(this.#given.position, this.#given.rotation, scale);
      if (!(Math.abs(scale.x - scale.y) + Math.abs(scale.z - scale.y) < MOST_UNEVENNESS * scale.y))
        throw new SinewError(
          "the model's root must have the same scale, above zero, along every axis; put any other on a node inside it",
        );
      this.#given.scale = scale.y;
      if (teleport) character.teleport(this.#given);
      else character.setRoot(this.#given);
      this.#seen.copy(object.matrixWorld);
    }
    character.root(this.#before);
  }

  /** From the character to the object, if a walker has moved it since the push. */
  pull(character: Character): void {
    const { object } = this;
    const { position: at, rotation: turn } = character.root(this.#solved);
    const { position: was, rotation: faced } = this.#before;
    if (
      at.x === was.x &&
      at.y === was.y &&
      at.z === was.z &&
      turn.x === faced.x &&
      turn.y === faced.y &&
      turn.z === faced.z &&
      turn.w === faced.w
    )
      return;
    object.position.copy(at);
    object.quaternion.set(turn.x, turn.y, turn.z, turn.w);
    if (object.parent) {
      matrix.compose(object.position, object.quaternion, scale.setScalar(1));
      matrix
        .premultiply(inverse.copy(object.parent.matrixWorld).invert())
        .decompose(object.position, object.quaternion, unused);
    }
    object.updateMatrix();
    object.updateWorldMatrix(false, false);
    this.#seen.copy(object.matrixWorld);
  }
}
