"""A pose as Blender stores it: a row of location, the three kinds of rotation and scale for each bone.

Before Sinew first moves a bone it holds on to that bone's row, which stays the bone's input."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from mathutils import Euler, Matrix, Quaternion

from . import actions
from .core import Array
from .settings import CHANNEL_COUNT

COLUMNS = {
    "location": slice(0, 3),
    "rotation_quaternion": slice(3, 7),
    "rotation_euler": slice(7, 10),
    "rotation_axis_angle": slice(10, 14),
    "scale": slice(14, 17),
}
REST = np.array((0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 1, 1), np.float32)


def rotation_property(mode: str) -> str:
    return {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}.get(mode, "rotation_euler")


def read(armature: Any) -> Array:
    bones = armature.pose.bones
    pose = np.empty((len(bones), CHANNEL_COUNT), np.float32)
    for name, columns in COLUMNS.items():
        values = np.empty(pose[:, columns].size, np.float32)
        bones.foreach_get(name, values)
        pose[:, columns] = values.reshape(len(bones), -1)
    return pose


def write(armature: Any, pose: Array) -> None:
    if np.array_equal(pose, read(armature)):
        return
    for name, columns in COLUMNS.items():
        armature.pose.bones.foreach_set(name, pose[:, columns].ravel())
    armature.update_tag(refresh={"DATA"})


def basis_of(row: Array, mode: str) -> Matrix:
    values = row[COLUMNS[rotation_property(mode)]].tolist()
    if mode == "QUATERNION":
        rotation = Quaternion(values).normalized()
    else:
        rotation = Quaternion(values[1:], values[0]) if mode == "AXIS_ANGLE" else Euler(values, mode)
    return Matrix.LocRotScale(row[:3].tolist(), rotation, row[14:].tolist())


def store(row: Array, basis: Matrix, mode: str) -> None:
    """Of the ways to write the rotation, takes the one nearest to what the row has."""
    row[:3], rotation, row[14:] = basis.decompose()
    columns = COLUMNS[rotation_property(mode)]
    before = row[columns].tolist()
    if mode == "QUATERNION":
        row[columns] = rotation if rotation.dot(Quaternion(before)) >= 0 else -rotation
    elif mode == "AXIS_ANGLE":
        axis, angle = rotation.to_axis_angle()
        row[columns] = (angle, *axis)
    else:
        row[columns] = rotation.to_euler(mode, Euler(before, mode))


def held_rows(armature: Any) -> dict[int, Any]:
    """A bone that was renamed is known by its place, if no other has taken that."""
    bones = armature.pose.bones
    found = [(bones.find(item.name), item) for item in armature.sinew.held if not item.released]
    renamed = {item.index: item for index, item in found if index < 0 and item.index < len(bones)}
    return renamed | {index: item for index, item in found if index >= 0}


def unmoved(armature: Any) -> Array:
    """The pose as it would be had Sinew not touched it."""
    pose = read(armature)
    for index, held in held_rows(armature).items():
        pose[index] = held.channels
    return pose


def _item(collection: Any) -> Any:
    item = next((item for item in collection if item.released), None) or collection.add()
    item.released = False
    return item


def _clear(collection: Any) -> None:
    """The items that came from a linked file stay, so they are marked."""
    if collection.id_data.override_library:
        for item in collection:
            item.released = True
    else:
        collection.clear()


def hold(armature: Any, indices: Iterable[int], pose: Array, names: list[str]) -> None:
    for index in sorted(set(indices) - held_rows(armature).keys()):
        held = _item(armature.sinew.held)
        held.name, held.index, held.channels = names[index], index, pose[index].tolist()


def put_back(armature: Any) -> None:
    write(armature, unmoved(armature))


def mute_constraints(armature: Any, names: Iterable[str]) -> None:
    for name in names:
        for constraint in armature.pose.bones[name].constraints:
            if not constraint.mute:
                muted = _item(armature.sinew.muted)
                muted.name, muted.constraint, constraint.mute = name, constraint.name, True


def muted_constraints(armature: Any) -> list[Any]:
    owners = ((armature.pose.bones.get(m.name), m.constraint) for m in armature.sinew.muted if not m.released)
    return [bone.constraints[name] for bone, name in owners if bone and name in bone.constraints]


def left_muted(armature: Any) -> bool:
    """Whether constraints are still off after the action that muted them has gone."""
    muted = [constraint for constraint in muted_constraints(armature) if constraint.mute]
    return bool(muted) and all(curve.data_path != muted[0].path_from_id("mute") for curve in actions.keyed(armature))


def unmute_constraints(armature: Any) -> None:
    for constraint in muted_constraints(armature):
        constraint.mute = False
    _clear(armature.sinew.muted)


def return_to_rig(armature: Any) -> None:
    """A pose that is left in a deform bone would be added to what its constraints do."""
    for bone in armature.pose.bones:
        if bone.bone.use_deform:
            bone.matrix_basis = Matrix()
    unmute_constraints(armature)


def release(armature: Any) -> None:
    """Undoes all that Sinew did to the bones."""
    put_back(armature)
    _clear(armature.sinew.held)
    unmute_constraints(armature)
