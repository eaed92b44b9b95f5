"""Blender objects as the library's ground. Those that stand still become one mesh; each that moves is a surface."""

import ctypes
import weakref
from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from . import core, native, skin, space
from .native import SinewError

_WITH_FACES = ("MESH", "CURVE", "SURFACE", "FONT", "META")
# Characters that stand on the same objects share a mesh.
_meshes: "weakref.WeakValueDictionary[object, core.Mesh]" = weakref.WeakValueDictionary()


def objects_of(armature: Any) -> list[Any]:
    character = armature.sinew
    found = [character.ground] if character.ground else []
    if character.ground_collection:
        found += [
            owner
            for owner in character.ground_collection.all_objects
            if owner.type == "MESH" and owner not in found and not skin.is_part_of(owner, armature)
        ]
    for owner in found:
        if owner.type not in _WITH_FACES:
            raise SinewError(f'The ground "{owner.name}" has no faces; choose a mesh')
    return found


def forget() -> None:
    _meshes.clear()


def _triangles(owner: Any, matrix: Matrix) -> tuple[core.Array, core.Array]:
    with skin.evaluated_mesh(owner) as mesh:
        if not mesh:
            return np.zeros((0, 3)), np.zeros((0, 3), np.int32)
        mesh.calc_loop_triangles()
        corners = np.empty(3 * len(mesh.loop_triangles), np.int32)
        mesh.loop_triangles.foreach_get("vertices", corners)
        triangles = corners.reshape(-1, 3)
        return space.points_to_core(skin.positions(mesh), matrix), triangles[:, :: -1 if matrix.is_negative else 1]


def _mesh(placed: list[tuple[Any, Matrix]], two_sided: bool) -> core.Mesh:
    key = (two_sided, *((owner.name_full, np.array(matrix).tobytes()) for owner, matrix in placed))
    mesh = _meshes.get(key)
    if mesh is None:
        pieces = [_triangles(owner, matrix) for owner, matrix in placed]
        starts = np.cumsum([0] + [len(points) for points, _ in pieces[:-1]])
        triangles = np.concatenate([piece[1] + start for piece, start in zip(pieces, starts, strict=True)])
        if not len(triangles):
            raise SinewError(f'The ground "{placed[0][0].name}" has no faces; choose a mesh that has some')
        mesh = _meshes[key] = core.Mesh(np.concatenate([points for points, _ in pieces]), triangles, two_sided)
    return mesh


class _Surface:
    """A mesh as it stood on the first frame, and how it has moved since."""

    def __init__(self, mesh: core.Mesh, number: int, first: Matrix) -> None:
        self.mesh, self.number, self._from_first = mesh, number, first.inverted_safe()
        self.move(first)

    def move(self, matrix: Matrix) -> None:
        self.placement = space.placement_of(space.motion_to_core(matrix @ self._from_first))
        self._to_world = space.matrix_of_placement(self.placement)
        self._to_mesh, self._turn = self._to_world.inverted(), self._to_world.to_quaternion()

    def _to_world_hit(self, hit: Any) -> None:
        hit.distance *= self.placement.scale
        hit.normal[:], hit.surface = self._turn @ Vector(hit.normal), self.number

    def cast(self, ray: Any) -> Any:
        hit, origin = native.Hit(), self._to_mesh @ Vector(ray.origin)
        direction = self._turn.inverted() @ Vector(ray.direction)
        local = native.Ray(origin[:], direction[:], ray.length / self.placement.scale)
        self.mesh.ground.cast(self.mesh.ground.context, local, hit, 1)
        self._to_world_hit(hit)
        return hit

    def nearest(self, sphere: Any) -> Any:
        found = native.Nearest()
        local = native.Sphere((self._to_mesh @ Vector(sphere.centre))[:], sphere.radius / self.placement.scale)
        self.mesh.ground.nearest(self.mesh.ground.context, local, found, 1)
        self._to_world_hit(found.hit)
        found.offset[:] = self._turn @ Vector(found.offset) * self.placement.scale
        return found


def _rank(hit: Any) -> tuple[bool, float]:
    return hit.distance < 0, hit.distance


class Ground:
    """`interface` is a SinewGround, or None for a floor through the character's root."""

    def __init__(self, still: list[tuple[Any, Matrix]], moving: list[tuple[Any, Matrix]], two_sided: bool) -> None:
        self._moving = {
            owner.name_full: _Surface(_mesh([(owner, matrix)], two_sided), number, matrix)
            for number, (owner, matrix) in enumerate(moving, 1)
        }
        self._surfaces = list(self._moving.values()) + (
            [_Surface(_mesh(still, two_sided), 0, Matrix())] if still else []
        )
        self.interface = self._surfaces[0].mesh.ground if still and not moving else None
        if moving:
            self.interface = _interface(self._surfaces)

    def move(self, matrices: dict[str, Matrix]) -> None:
        for name, surface in self._moving.items():
            surface.move(matrices[name])


def _interface(surfaces: list[_Surface]) -> Any:
    def cast(_context: int, rays: Any, hits: Any, count: int) -> None:
        for i in range(count):
            hits[i] = min([surface.cast(rays[i]) for surface in surfaces], key=_rank)

    def nearest(_context: int, spheres: Any, found: Any, count: int) -> None:
        for i in range(count):
            found[i] = min([surface.nearest(spheres[i]) for surface in surfaces], key=lambda near: _rank(near.hit))

    def place(_context: int, number: int, placement: Any) -> bool:
        placement[0] = surfaces[number - 1].placement
        return True

    size = ctypes.sizeof(native.Ground)
    return native.Ground(size, None, native.Cast(cast), native.FindNearest(nearest), native.Place(place))
