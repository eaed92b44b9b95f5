import {
  Bone,
  BufferAttribute,
  type BufferGeometry,
  Color,
  Group,
  LatheGeometry,
  MeshStandardMaterial,
  Quaternion,
  Skeleton,
  SkinnedMesh,
  SphereGeometry,
  Vector2,
  Vector3,
} from "three";
import { mergeGeometries, mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

export type Triple = readonly [number, number, number];

export const TEAL = 0x149c9a,
  MINT = 0x6fe0c8,
  NAVY = 0x1d3557,
  AMBER = 0xf58a2c,
  CREAM = 0xf6ead2,
  CORAL = 0xe4572e;

/** Builds a skinned model from rigid pieces. Positions are in model space, and no joint is turned at rest. */
export class Puppet {
  readonly #bones = new Map<string, { bone: Bone; at: Vector3; id: number }>();
  readonly #pieces: BufferGeometry[] = [];
  readonly #root = new Group();

  /** `detail` is the number of sides of round pieces. */
  constructor(readonly detail = 20) {}

  #entry(name: string): { bone: Bone; at: Vector3; id: number } {
    const entry = this.#bones.get(name);
    if (!entry) throw new Error(`the puppet has no joint ${name}`);
    return entry;
  }

  at(name: string): Triple {
    return this.#entry(name).at.toArray();
  }

  joint(name: string, parent: string | null, position: Triple): this {
    const bone = Object.assign(new Bone(), { name }),
      above = parent === null ? undefined : this.#entry(parent);
    bone.position.set(...position).sub(above?.at ?? new Vector3());
    (above?.bone ?? this.#root).add(bone);
    this.#bones.set(name, { bone, at: new Vector3(...position), id: this.#bones.size });
    return this;
  }

  piece(joint: string, shape: BufferGeometry, colour: number): this {
    const geometry = mergeVertices(shape.deleteAttribute("uv"));
    geometry.normalizeNormals();
    const { count } = geometry.attributes.position;
    const repeat = (values: number[]): number[] => Array.from({ length: count }, () => values).flat();
    geometry.setAttribute("color", new BufferAttribute(new Float32Array(repeat(new Color(colour).toArray())), 3));
    geometry.setAttribute(
      "skinIndex",
      new BufferAttribute(new Uint16Array(repeat([this.#entry(joint).id, 0, 0, 0])), 4),
    );
    geometry.setAttribute("skinWeight", new BufferAttribute(new Float32Array(repeat([1, 0, 0, 0])), 4));
    this.#pieces.push(geometry);
    return this;
  }

  ball(joint: string, radii: Triple | number, colour: number, centre = this.at(joint)): this {
    const sizes: Triple = typeof radii === "number" ? [radii, radii, radii] : radii;
    const sides = Math.max(this.detail, 6);
    return this.piece(
      joint,
      new SphereGeometry(1, sides, Math.ceil(0.6 * sides)).scale(...sizes).translate(...centre),
      colour,
    );
  }

  /** A tapered capsule from a joint to a point. At low detail its ends are open. */
  rod(joint: string, to: Triple, [near, far]: readonly [number, number], colour: number, from = this.at(joint)): this {
    const way = new Vector3(...to).sub(new Vector3(...from)),
      length = way.length();
    const angles = this.detail > 6 ? [0, 1, 2, 3, 4].map((i) => (i * Math.PI) / 8) : [Math.PI / 2];
    const outline = [
      ...angles.map((angle) => new Vector2(near * Math.sin(angle), -near * Math.cos(angle))),
      ...angles.map((angle) => new Vector2(far * Math.sin(angle), length + far * Math.cos(angle))).reverse(),
    ];
    const shape = new LatheGeometry(outline, this.detail).deleteAttribute("uv").deleteAttribute("normal");
    const smooth = mergeVertices(shape, 1e-5);
    smooth.computeVertexNormals();
    return this.piece(
      joint,
      smooth
        .applyQuaternion(new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), way.normalize()))
        .translate(...from),
      colour,
    );
  }

  /** Joints name_1, name_2 and so on, with a rod between each two. */
  strand(
    name: string,
    parent: string,
    points: readonly Triple[],
    radii: readonly number[],
    colour: (index: number) => number,
  ): this {
    points.forEach((point, i) => {
      this.joint(`${name}_${i + 1}`, i === 0 ? parent : `${name}_${i}`, point);
      if (i > 0) this.rod(`${name}_${i}`, point, [radii[i - 1], radii[i]], colour(i - 1));
    });
    return this;
  }

  build(): Group {
    const mesh = new SkinnedMesh(
      mergeGeometries(this.#pieces),
      new MeshStandardMaterial({ vertexColors: true, roughness: 0.45 }),
    );
    mesh.name = "skin";
    this.#root.add(mesh).updateMatrixWorld(true);
    mesh.bind(new Skeleton([...this.#bones.values()].map(({ bone }) => bone)));
    return this.#root;
  }
}
