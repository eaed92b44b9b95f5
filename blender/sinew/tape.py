"""A record of all that a character reacts to, frame by frame, as Blender evaluated it.

With it the motion can be worked out again, after a setting changes, without moving the timeline."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from . import actions, channels, document, ground
from .core import Array
from .settings import of_type

_TRANSFORM = ("location", "rotation_", "scale", "delta_", "constraints")


def _movers(owner: Any) -> Iterator[Any]:
    """The object and its parents."""
    while owner:
        yield owner
        owner = owner.parent


def _transform_curves(owner: Any) -> list[Any]:
    return [curve for curve in actions.keyed(owner) if curve.data_path.startswith(_TRANSFORM)]


def _can_move(owner: Any) -> bool:
    return any(
        mover.constraints
        or mover.rigid_body
        or (mover.parent and (mover.parent_type != "OBJECT" or mover.parent.type == "CURVE"))
        or _transform_curves(mover)
        or any(curve.data_path.startswith(_TRANSFORM) for curve in actions.driven(mover))
        for mover in _movers(owner)
    )


@dataclass(frozen=True)
class Inputs:
    """What a character's tape must hold. Objects go by their full names."""

    first_frame: int
    objects: tuple[str, ...]
    moving: frozenset[str]
    steering: frozenset[str]  # what a user may drag while the timeline plays
    keyed: tuple[document.Keyed, ...]
    parameters: tuple[str, ...]
    keyed_parameters: bool
    posed: bool  # whether bones have keys
    keyed_bones: tuple[tuple[str, frozenset[str]], ...]  # by action
    driven: tuple[tuple[str, int], ...]  # the path and index of each channel of a bone that has a driver
    keys: int  # changes when they are edited
    bone_count: int

    @property
    def animated(self) -> bool:
        return bool(self.moving or self.keyed or self.keyed_parameters or self.posed)


def _moves_bone(curve: Any) -> bool:
    return bool(curve.data_path.startswith("pose.bones") and curve.data_path.rpartition('"].')[2] in channels.COLUMNS)


def is_posed(armature: Any) -> bool:
    return any(map(_moves_bone, actions.keyed(armature)))


def followed(armature: Any) -> list[Any]:
    """For each walker, an object or None."""
    return [walker.walker.follow or armature.sinew.follow for walker in of_type(armature, "walker")]


def watched(armature: Any) -> tuple[dict[str, Any], frozenset[str]]:
    """Every object that matters, and the names of those that steer."""
    character = armature.sinew
    carried = (item.object for item in (*character.targets, *character.colliders))
    handles = [owner for owner in (armature, character.carrier, *followed(armature), *carried) if owner]
    objects = {owner.name_full: owner for owner in (*handles, *ground.objects_of(armature))}
    return objects, frozenset(owner.name_full for owner in handles if owner.type != "CURVE")


def inputs_of(armature: Any, scene: Any) -> Inputs:
    objects, steering = watched(armature)
    curves = actions.keyed(armature)
    own = [curve for curve in curves if curve.data_path.startswith("sinew.")]
    paths = {curve.data_path for curve in (*own, *actions.driven(armature)) if curve.data_path.startswith("sinew.")}
    travel = [curve for owner in objects.values() for mover in _movers(owner) for curve in _transform_curves(mover)]
    return Inputs(
        scene.frame_start,
        tuple(objects),
        frozenset(name for name, owner in objects.items() if _can_move(owner)),
        steering,
        tuple(document.keyed_settings(armature, paths)),
        tuple(armature.sinew.parameters.keys()),
        any(path.startswith("sinew.parameters") for path in paths),
        is_posed(armature),
        tuple(actions.keyed_bones(armature).items()),
        tuple((curve.data_path, curve.array_index) for curve in actions.driven(armature) if _moves_bone(curve)),
        hash((len(curves), *map(actions.fingerprint, own + travel))),
        len(armature.pose.bones),
    )


@dataclass(frozen=True)
class Sample:
    matrices: dict[str, Matrix]
    values: list[list[float]]  # of the keyed settings
    parameters: list[float]
    pose: Array


class Tape:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.samples: list[Sample] = []
        self.latest: Sample | None = None

    def take(self, armature: Any) -> Sample:
        """The scene as it stands. Where bones have keys, channels.put_back must come before the frame's evaluation."""
        pose = channels.read(armature) if self.inputs.posed else channels.unmoved(armature)
        # A rig's own drivers may follow what Sinew moves, so they must not feed back into it.
        for path, index in self.inputs.driven:
            bone, _, name = path.removeprefix('pose.bones["').rpartition('"].')
            if (row := armature.pose.bones.find(bpy.utils.unescape_identifier(bone))) >= 0:
                pose[row, channels.COLUMNS[name]][index] = channels.REST[channels.COLUMNS[name]][index]
        if self.latest and np.array_equal(pose, self.latest.pose):
            pose = self.latest.pose
        return Sample(
            {name: owner.matrix_world.copy() for name, owner in watched(armature)[0].items()},
            [item.field.floats(armature.path_resolve(item.path)) for item in self.inputs.keyed],
            [parameter.value for parameter in armature.sinew.parameters],
            pose,
        )

    def check(self, sample: Sample, index: int | None, fresh: bool, playing: bool) -> None:
        """Drops what the scene now contradicts.

        `index` is the frame's place on the tape, if it has one. `fresh` says that the frame was just evaluated, so
        that what has keys is as the keys have it."""
        inputs, latest, self.latest = self.inputs, self.latest, sample
        if not latest:
            return
        moved = {name for name in set(inputs.objects) - inputs.moving if sample.matrices[name] != latest.matrices[name]}
        edited = not inputs.posed and sample.pose is not latest.pose
        edited |= not inputs.keyed_parameters and sample.parameters != latest.parameters
        if moved or edited:
            performed = playing and not edited and moved <= inputs.steering
            del self.samples[(index or 0) if performed else 0 :]
        elif fresh and index is not None and index < len(self.samples) and self._differ(sample, self.samples[index]):
            self.samples.clear()

    def _differ(self, a: Sample, b: Sample) -> bool:
        return (
            any(a.matrices[name] != b.matrices[name] for name in self.inputs.moving)
            or (a.values, a.parameters) != (b.values, b.parameters)
            or not np.array_equal(a.pose, b.pose)
        )
