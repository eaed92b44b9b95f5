"""The one place where Blender's Z-up world meets the Y-up world of the library and of rig files.

A bone's own axes are the same in both, as Blender's glTF exporter leaves them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion, Vector

from . import structs
from .core import Array

TO_CORE = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
TO_BLENDER = TO_CORE.transposed()
# The settings that are directions in the world. Panels show them along Blender's axes.
WORLD_VECTORS = {"gravity", "force", "wind"}


def vector_to_core(vector: Sequence[float]) -> list[float]:
    return [value + 0.0 for value in TO_CORE @ Vector(vector)]


def vector_to_blender(vector: Sequence[float]) -> list[float]:
    return [value + 0.0 for value in TO_BLENDER @ Vector(vector)]


def point_to_blender(point: Sequence[float]) -> tuple[float, float, float]:
    x, y, z = vector_to_blender(point[:])
    return x, y, z


def points_to_core(points: Array, matrix: Matrix) -> Array:
    """`matrix` takes the points to Blender's world."""
    return transformed(points, TO_CORE @ matrix)


def transformed(points: Array, matrix: Matrix) -> Array:
    array = np.array(matrix, np.float64)
    result: Array = points @ array[:3, :3].T + array[:3, 3]
    return result


def motion_to_core(matrix: Matrix) -> Matrix:
    """A movement within Blender's world, as one within the library's."""
    return TO_CORE @ matrix @ TO_BLENDER


def transform_of(matrix: Matrix) -> tuple[float, ...]:
    """The ten floats of a SinewTransform."""
    position, rotation, scale = matrix.decompose()
    return (*position, *rotation[1:], rotation.w, *scale)


def inverses(matrices: Array) -> Array:
    """An animator may hide a bone by scaling it to nothing."""
    inverted: Array = np.linalg.inv(matrices) if np.linalg.det(matrices).all() else np.linalg.pinv(matrices)
    return inverted


def continuous(quaternions: Array) -> Array:
    """Each with the sign that is nearer the one before it."""
    flips = np.where((quaternions[1:] * quaternions[:-1]).sum(axis=1) < 0, -1, 1)
    signed: Array = quaternions * np.cumprod(np.r_[1, flips])[:, None]
    return signed


def transforms_of(matrices: Array) -> Array:
    """Of one joint over time."""
    rows = np.array([transform_of(Matrix(matrix)) for matrix in matrices.tolist()])
    rows[:, 3:7] = continuous(rows[:, 3:7])
    return rows


def placement_of(matrix: Matrix) -> Any:
    transform = transform_of(matrix)
    return structs.Placement(transform[:3], transform[3:7], max(sum(abs(scale) for scale in transform[7:]) / 3, 1e-6))


def matrix_of_placement(placement: Any) -> Matrix:
    x, y, z, w = placement.rotation
    return Matrix.LocRotScale(placement.position[:], Quaternion((w, x, y, z)), (placement.scale,) * 3)


def matrix_of_columns(columns: Array) -> Matrix:
    """From a SinewMatrix."""
    return Matrix((*columns.T.tolist(), (0, 0, 0, 1)))
