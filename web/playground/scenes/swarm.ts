// Draws a crowd in one call: each character's matrices and root are a row of a texture.
import { type Character, MATRIX_FLOATS } from "sinew-web";
import {
  BufferAttribute,
  type Color,
  DataTexture,
  FloatType,
  InstancedBufferGeometry,
  type Material,
  Mesh,
  MeshDepthMaterial,
  MeshLambertMaterial,
  type Object3D,
  RGBAFormat,
  type SkinnedMesh,
  Vector3,
} from "three";

/** The root's position and rotation, and a tint. */
const OWN_FLOATS = 12;

const DECLARATIONS = `
  uniform highp sampler2D rows;
  attribute float joint;
  vec4 texel(int column) { return texelFetch(rows, ivec2(column, gl_InstanceID), 0); }`;
const PLACEMENT = `
  int first = 3 + 3 * int(joint);
  vec4 a = texel(first), b = texel(first + 1), c = texel(first + 2), turn = texel(1);
  vec3 transformed = a.xyz * position.x + vec3(a.w, b.xy) * position.y + vec3(b.zw, c.x) * position.z + c.yzw;
  transformed += 2.0 * cross(turn.xyz, cross(turn.xyz, transformed) + turn.w * transformed) + texel(0).xyz;`;
const TINT = `
  #include <color_vertex>
  if (color.r > 0.9) vColor.rgb = texel(2).rgb;`;

/** Each vertex in the space of its one joint. */
function rigidGeometry(skin: SkinnedMesh, joints: readonly Object3D[]): InstancedBufferGeometry {
  const { position, skinIndex, color } = skin.geometry.attributes,
    { bones, boneInverses } = skin.skeleton;
  const local = new Float32Array(3 * position.count),
    ids = new Float32Array(position.count);
  for (let vertex = 0; vertex < position.count; vertex++) {
    const bone = skinIndex.getX(vertex);
    new Vector3()
      .fromBufferAttribute(position, vertex)
      .applyMatrix4(boneInverses[bone])
      .toArray(local, 3 * vertex);
    ids[vertex] = joints.indexOf(bones[bone]);
  }
  const geometry = new InstancedBufferGeometry().setIndex(skin.geometry.index).setAttribute("color", color);
  return geometry
    .setAttribute("position", new BufferAttribute(local, 3))
    .setAttribute("joint", new BufferAttribute(ids, 1));
}

export class Swarm extends Mesh {
  readonly #rows: Float32Array;
  readonly #texture: DataTexture;
  readonly #rowFloats: number;
  readonly #root = { position: new Vector3(), rotation: { x: 0, y: 0, z: 0, w: 1 }, scale: 1 };

  constructor(skin: SkinnedMesh, joints: readonly Object3D[], tints: readonly Color[]) {
    super(Object.assign(rigidGeometry(skin, joints), { instanceCount: tints.length }));
    this.#rowFloats = OWN_FLOATS + MATRIX_FLOATS * joints.length;
    this.#rows = new Float32Array(tints.length * this.#rowFloats);
    this.#texture = new DataTexture(this.#rows, this.#rowFloats / 4, tints.length, RGBAFormat, FloatType);
    tints.forEach((tint, row) => tint.toArray(this.#rows, row * this.#rowFloats + 8));
    this.material = this.#patch(new MeshLambertMaterial({ vertexColors: true, flatShading: true }));
    this.customDepthMaterial = this.#patch(new MeshDepthMaterial());
    this.castShadow = true;
    this.frustumCulled = false;
  }

  #patch(material: Material): Material {
    material.addEventListener("dispose", () => this.#texture.dispose());
    material.onBeforeCompile = (shader) => {
      shader.uniforms.rows = { value: this.#texture };
      shader.vertexShader = `${DECLARATIONS}\n${shader.vertexShader.replace("#include <color_vertex>", TINT).replace("#include <begin_vertex>", PLACEMENT)}`;
    };
    return material;
  }

  update(characters: readonly Character[]): void {
    const rows = this.#rows;
    characters.forEach((character, row) => {
      const at = row * this.#rowFloats,
        { rotation } = character.root(this.#root);
      this.#root.position.toArray(rows, at);
      rows[at + 4] = rotation.x;
      rows[at + 5] = rotation.y;
      rows[at + 6] = rotation.z;
      rows[at + 7] = rotation.w;
      rows.set(character.matrices, at + OWN_FLOATS);
    });
    this.#texture.needsUpdate = true;
  }
}
