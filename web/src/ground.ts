import type { Pointer } from "./exports.js";
import {
  allocate,
  check,
  Copies,
  getPoint,
  getVector,
  heap,
  putInt,
  putPlacement,
  putPoint,
  putVector,
} from "./memory.js";
import { callbacks, ERROR, FIRST, SECOND, wasm } from "./module.js";
import { Resource } from "./resource.js";
import { GROUND, HIT, MESH_DEF, NEAREST, RAY, SPHERE } from "./structs.js";
import { type Placement, placement, SinewError, type Vector, vector } from "./types.js";

export interface Ray {
  origin: Vector;
  /** Of unit length. */
  direction: Vector;
  length: number;
  /** That of the character which asks, so that it can ignore its own collider. */
  filter?: number;
}

export interface Sphere {
  centre: Vector;
  radius: number;
  filter: number;
}

export class Hit {
  /** From the ray's origin or the sphere's centre. */
  distance = 0;
  /** Of unit length, out of the solid. */
  readonly normal = vector();
  /** 0 for ground that never moves. */
  surface = 0;
}

/** What characters stand on. */
export abstract class Ground extends Resource {
  /** @internal The SinewGround. */
  abstract get queries(): Pointer;

  /** Finds the first face that a ray meets from outside. */
  cast(ray: Readonly<Ray>, hit: Hit): boolean {
    putPoint(FIRST + RAY.origin, ray.origin);
    putVector(FIRST + RAY.direction, ray.direction);
    heap().setFloat32(FIRST + RAY.length, ray.length, true);
    putInt(FIRST + RAY.filter, ray.filter ?? 0);
    wasm.web_cast(this.queries, FIRST, SECOND);
    rethrowFromGround();
    hit.distance = heap().getFloat32(SECOND + HIT.distance, true);
    getVector(SECOND + HIT.normal, hit.normal);
    hit.surface = heap().getUint32(SECOND + HIT.surface, true);
    return hit.distance >= 0;
  }
}

export interface MeshOptions {
  /** Three for each vertex, relative to `origin`. */
  vertices: ArrayLike<number>;
  /** Three for each triangle, anticlockwise from outside. When absent, the vertices are taken in threes. */
  indices?: ArrayLike<number>;
  origin?: Vector;
  twoSided?: boolean;
}

function createMesh(copies: Copies, { vertices, indices, origin, twoSided }: MeshOptions): Pointer {
  const corners = indices ? indices.length : vertices.length / 3;
  if (vertices.length % 3 !== 0 || corners % 3 !== 0)
    throw new SinewError("a mesh needs three numbers for each vertex, and three vertices for each triangle");
  const def = copies.room(MESH_DEF.bytes);
  putInt(def, MESH_DEF.bytes);
  putInt(def + MESH_DEF.vertexCount, vertices.length / 3);
  putInt(def + MESH_DEF.vertices, copies.array(Float32Array.from(vertices)));
  putInt(def + MESH_DEF.triangleCount, corners / 3);
  if (indices) putInt(def + MESH_DEF.indices, copies.array(Uint32Array.from(indices)));
  if (origin) putPoint(def + MESH_DEF.origin, origin);
  heap().setUint8(def + MESH_DEF.twoSided, twoSided ? 1 : 0);
  return check(wasm.sinew_mesh_create(def, ERROR));
}

/** Triangles that never move. */
export class MeshGround extends Ground {
  constructor(options: MeshOptions) {
    super(Copies.during((copies) => createMesh(copies, options)));
  }

  /** @internal */
  get queries(): Pointer {
    return wasm.sinew_mesh_ground(this.pointer);
  }

  protected destroy(pointer: Pointer): void {
    wasm.sinew_mesh_destroy(pointer);
  }
}

/** A ground of meshes that come, go and move. A planted foot rides the mesh that it stands on. */
export class MeshGroup extends Ground {
  readonly #meshes = new Map<number, MeshGround>();

  constructor() {
    super(check(wasm.sinew_mesh_group_create(0, 0, ERROR)));
  }

  /** Returns its id. `at` takes the mesh to the world, and makes the id its surface; without it, it never moves. */
  add(mesh: MeshGround, at?: Readonly<Placement>): number {
    const id = wasm.sinew_mesh_group_add(this.pointer, mesh.pointer, at ? putPlacement(FIRST, at) : 0, ERROR);
    check(Math.max(id, 0));
    mesh.hold();
    this.#meshes.set(id, mesh);
    return id;
  }

  move(id: number, to: Readonly<Placement>): void {
    check(wasm.sinew_mesh_group_move(this.pointer, id, putPlacement(FIRST, to), ERROR));
  }

  remove(id: number): void {
    if (!this.#meshes.has(id)) throw new SinewError(`the group has no mesh ${id}`);
    check(wasm.sinew_mesh_group_remove(this.pointer, id, ERROR));
    this.#meshes.get(id)?.release();
    this.#meshes.delete(id);
  }

  /** @internal */
  get queries(): Pointer {
    return wasm.sinew_mesh_group_ground(this.pointer);
  }

  protected destroy(pointer: Pointer): void {
    wasm.sinew_mesh_group_destroy(pointer);
    for (const mesh of this.#meshes.values()) mesh.release();
  }
}

/** Each fills in its result, and returns false when there is none. The objects are reused, so keep none of them. */
export interface GroundQueries {
  cast(ray: Readonly<Ray>, hit: Hit): boolean;
  /** The point within the sphere that is nearest to its centre, as an `offset` from that. */
  nearest?(sphere: Readonly<Sphere>, hit: Hit, offset: Vector): boolean;
  /** Where a surface other than 0 is now. */
  place?(surface: number, result: Placement): boolean;
}

const hosts = new Map<Pointer, GroundQueries>();

/** A ground that asks your physics engine. */
export class HostGround extends Ground {
  constructor(queries: GroundQueries) {
    super(allocate(GROUND.bytes));
    hosts.set(this.pointer, queries);
    wasm.web_host_ground(this.pointer, this.pointer, queries.nearest ? 1 : 0, queries.place ? 1 : 0);
    Object.assign(callbacks, { cast, nearest, place });
  }

  /** @internal */
  get queries(): Pointer {
    return this.pointer;
  }

  protected destroy(pointer: Pointer): void {
    hosts.delete(pointer);
    wasm.free(pointer);
  }
}

// An exception must not unwind C's frames. It counts as a miss, and is thrown once the call is over.
let thrown: { error: unknown } | undefined;

export function rethrowFromGround(): void {
  if (!thrown) return;
  const { error } = thrown;
  thrown = undefined;
  throw error;
}

const ray = { origin: vector(), direction: vector(), length: 0, filter: 0 };
const sphere = { centre: vector(), radius: 0, filter: 0 };
const hit = new Hit(),
  offset = vector(),
  placed = placement();

function answer(at: Pointer, host: GroundQueries | undefined, query: "cast" | "nearest"): void {
  let found: boolean | undefined;
  hit.surface = 0;
  try {
    found = query === "cast" ? host?.cast(ray, hit) : host?.nearest?.(sphere, hit, offset);
  } catch (error) {
    thrown ??= { error };
  }
  heap().setFloat32(at + HIT.distance, found ? hit.distance : -1, true);
  putVector(at + HIT.normal, hit.normal);
  putInt(at + HIT.surface, hit.surface);
}

function cast(id: Pointer, rays: Pointer, hits: Pointer, count: number): number {
  for (let i = 0, at = rays; i < count; i++, at += RAY.bytes) {
    getPoint(at + RAY.origin, ray.origin);
    getVector(at + RAY.direction, ray.direction);
    ray.length = heap().getFloat32(at + RAY.length, true);
    ray.filter = heap().getUint32(at + RAY.filter, true);
    answer(hits + i * HIT.bytes, hosts.get(id), "cast");
  }
  return 0;
}

function nearest(id: Pointer, spheres: Pointer, found: Pointer, count: number): number {
  for (let i = 0, at = spheres; i < count; i++, at += SPHERE.bytes) {
    getPoint(at + SPHERE.centre, sphere.centre);
    sphere.radius = heap().getFloat32(at + SPHERE.radius, true);
    sphere.filter = heap().getUint32(at + SPHERE.filter, true);
    answer(found + i * NEAREST.bytes, hosts.get(id), "nearest");
    putVector(found + i * NEAREST.bytes + NEAREST.offset, offset);
  }
  return 0;
}

function place(id: Pointer, surface: number, result: Pointer): number {
  try {
    if (!hosts.get(id)?.place?.(surface >>> 0, placed)) return 0;
  } catch (error) {
    thrown ??= { error };
    return 0;
  }
  putPlacement(result, placed);
  return 1;
}
