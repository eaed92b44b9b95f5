"""Blender objects as the library's ground. Those that stand still become one mesh; each that moves is a surface."""

import weakref
from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from . import core, skin, space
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


class Ground:
    """`interface` is the address of a SinewGround, or None for a floor through the character's root."""

    def __init__(self, still: list[tuple[Any, Matrix]], moving: list[tuple[Any, Matrix]], two_sided: bool) -> None:
        self._group = core.MeshGroup()
        # A moving object's mesh is made where it stands on the first frame, and placed by how it has moved since.
        unmoved = space.placement_of(Matrix())
        self._moving = {
            owner.name_full: (self._group.add(_mesh([(owner, first)], two_sided), unmoved), first.inverted_safe())
            for owner, first in moving
        }
        if still:
            self._group.add(_mesh(still, two_sided))
        self.interface = self._group.ground if still or moving else None

    def rise_under(self, point: Vector, level: float) -> float:
        """How far the ground under a point is above `level`, in the library's space; 0 where there is none near."""
        distance = self._group.cast(point, (0, -1, 0), 2 * abs(point.y - level))
        return float(point.y - distance - level) if distance >= 0 else 0

    def move(self, matrices: dict[str, Matrix]) -> None:
        for name, (surface, from_first) in self._moving.items():
            self._group.move(surface, space.placement_of(space.motion_to_core(matrices[name] @ from_first)))
